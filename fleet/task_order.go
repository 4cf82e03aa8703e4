package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// OrderTask says which tasks come before one, in place of those that did.
func (f *Fleet) OrderTask(id MissionID, number int, after []int) error {
	was := f.Missions[id]
	if _, err := was.Task(number); err != nil {
		return err
	}
	for _, earlier := range after {
		if _, err := was.Task(earlier); err != nil {
			return err
		} else if earlier == number {
			return fmt.Errorf("task %d cannot come after itself", number)
		} else if was.comesAfter(earlier, number) {
			return fmt.Errorf("task %d already comes after task %d, so this would make a cycle", earlier, number)
		}
	}
	if err := was.checkActive(); err != nil {
		return err
	}
	m := edit(f.Missions, id)
	m.After = map[int][]int{}
	maps.Copy(m.After, was.After)
	if m.After[number] = slices.Compact(slices.Sorted(slices.Values(after))); len(after) == 0 {
		delete(m.After, number)
	}
	return nil
}

// comesAfter follows the order through done tasks too, since one can be reopened.
func (m *Mission) comesAfter(later, earlier int) bool {
	seen := map[int]bool{}
	for ahead := []int{later}; len(ahead) > 0; ahead = ahead[1:] {
		for _, number := range m.After[ahead[0]] {
			if !seen[number] {
				seen[number], ahead = true, append(ahead, number)
			}
		}
	}
	return seen[earlier]
}

// forgetOrder drops a removed task from a mission that the caller may change.
func (m *Mission) forgetOrder(number int) {
	after := map[int][]int{}
	for task, earlier := range m.After {
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(n int) bool { return n == number })
		if task != number && len(earlier) > 0 {
			after[task] = earlier
		}
	}
	m.After = after
}

// openBefore is the unfinished tasks that an unfinished task comes directly after.
func (m *Mission) openBefore(t Task) (open []Task) {
	for _, number := range m.After[t.Number] {
		if earlier, err := m.Task(number); err == nil && earlier.State != Done && t.State != Done {
			open = append(open, earlier)
		}
	}
	return open
}

// WaitsFor is the numbers of the tasks that must be done before this one can start.
func (m *Mission) WaitsFor(t Task) []int {
	numbers := []int{}
	for _, earlier := range m.openBefore(t) {
		numbers = append(numbers, earlier.Number)
	}
	return numbers
}

// taskNumbers is "task 1", or "tasks 1, 2".
func taskNumbers(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	if len(words) == 1 {
		return "task " + words[0]
	}
	return "tasks " + strings.Join(words, ", ")
}

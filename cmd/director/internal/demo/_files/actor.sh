# Plays the part that its first prompt calls for. It reports its state as any program can, with OSC 7501,
# and has the input box, the log and the last hook of Claude Code.

demo=${0%/*} model=sonnet context=30000 first= lands=
while [ $# -gt 0 ]; do
	case $1 in
	--settings) desk=${2%/*} ;;
	--) first=$2 ;;
	esac
	shift
done
esc=$(printf '\033') enter=$(printf '\r') rubout=$(printf '\177') clear=$(printf '\003')
rule='\033[90m────────────────────────────────────────\033[0m'
mkdir -p "$demo/projects/demo"
stty -icanon -echo -icrnl -isig min 1
printf '\033[?2004h'

report() { printf '\033]7501;state=%s:msg=%s\033\\' "$1" "$(printf %s "$2" | base64 | tr -d '\n')"; }
cue() { for name; do until [ -e "$demo/$name.cue" ]; do sleep 0.2; done; done; }
json() { printf '"%s"' "$(printf '%s\n' "$1" | tr '\t' ' ' | sed 's/[\\"]/\\&/g; $!s/$/\\n/' | tr -d '\000-\037')"; }

# log AUTHOR BLOCK adds a message to the conversation. Only the assistant's tokens are counted.
log() {
	printf '{"type":"%s","timestamp":"%s","message":{"id":"%s","model":"claude-%s-4-5","content":[%s],"usage":%s}}\n' \
		"$1" "$(date -u +%Y-%m-%dT%H:%M:%S.999Z)" "$$-$((messages += 1))" "$model" "$2" \
		"{\"input_tokens\":40,\"output_tokens\":900,\"cache_read_input_tokens\":$context}" >>"$demo/projects/demo/$DEMO_CONVERSATION.jsonl"
}

asked() {
	log user "{\"type\":\"text\",\"text\":$(json "$1")}"
	report working
	printf '\033[2m> %s\033[0m\n\n' "$1"
}

# does TOOL THING RESULT
does() {
	call=$$-$messages
	log assistant "{\"type\":\"tool_use\",\"id\":\"$call\",\"name\":\"$1\",\"input\":$(json "$2")}"
	log user "{\"type\":\"tool_result\",\"tool_use_id\":\"$call\",\"content\":$(json "$3")}"
	printf '\033[32m•\033[0m \033[1m%s\033[0m %s\n  \033[2m└ %s\033[0m\n\n' "$1" "$2" "$3"
}

says() {
	answer=$(printf '%s\n' "$@")
	log assistant "{\"type\":\"text\",\"text\":$(json "$answer")}"
	printf '%s\n\n' "$answer"
}

# commits EDIT MESSAGE does the work that is kept in edits/, and gives the cue of that name.
commits() {
	cp -R "$demo/edits/$1/." .
	for file in $(cd "$demo/edits/$1" && find . -type f | sort); do does Edit "${file#./}" saved; done
	git add -A 2>/dev/null && git commit -qm "$2" && does Run 'git commit' "$2"
	: >"$demo/$1.cue"
}

# toil TOOL THING... works for as long as the demo runs.
toil() {
	tool=$1
	shift
	while :; do
		for thing; do
			does "$tool" "$thing" done
			sleep 4
		done
	done
}

# keys reads all that has been typed or pasted.
keys() { keys=$(dd bs=65536 count=1 2>/dev/null) && [ -n "$keys" ] || exit; }

# dialog KIND TITLE SUBJECT QUESTION OPTION OPTION sets choice.
dialog() {
	printf "$rule"'\n \033[1m%s\033[0m\n\n   %s\n\n %s\n \033[34m❯ 1. %s\033[0m\n   2. %s\n' "$2" "$3" "$4" "$5" "$6"
	report "blocked:kind=$1" "$3"
	choice=
	while [ -z "$choice" ] && keys; do
		case $keys in
		1 | "$enter") choice=$5 ;;
		2) choice=$6 ;;
		esac
	done
	report working
	printf '\033[8A\033[J'
}

# listen draws the input box, and sets prompt.
listen() {
	printf "$rule\n\n$rule\033[A"
	prompt= sent=
	while [ -z "$sent" ]; do
		shown=$prompt
		case $prompt in *"$enter"*) shown='[Pasted text]' ;; esac
		printf '\r\033[K\033[?7l❯\302\240%s\033[?7h' "$shown"
		keys
		case $keys in
		"$rubout") prompt=${prompt%?} ;;
		"$clear") prompt= ;;
		*"$enter") prompt=$prompt${keys%?} sent=$prompt ;;
		*) prompt=$prompt$keys ;;
		esac
		prompt=$(printf %s "$prompt" | sed "s/$esc\[[0-9;]*[~A-Z]//g")
	done
	prompt=$(printf %s "$prompt" | tr '\r' '\n')
	printf '\r\033[A\033[J'
}

turn() {
	asked "$1"
	case $1 in
	Director*)
		"$DEMO_DIRECTOR" message inbox >/dev/null 2>&1
		does Run 'director message inbox' 'read'
		if [ -n "$lands" ]; then
			cue workers "$lands"
			"$DEMO_DIRECTOR" team land "$lands" >/dev/null 2>&1 && does Run "director team land $lands" 'checked, and landed on my branch'
			"$DEMO_DIRECTOR" message inbox >/dev/null 2>&1
			toil Run 'go test ./billing' 'go vet ./...' 'make integration'
		fi
		says 'I have read my mail, and will wait.'
		;;
	'Invoices round wrongly'*)
		model=opus context=62000
		does Read billing/invoice.go '25 lines'
		does Run 'go test ./billing' 'FAIL: KWD got 12.35, want 12.345'
		says 'There are two causes:' '' '- Totals are floats, rounded once for each line.' '- They get two decimals, but JPY has none and KWD three.'
		does Run 'director team spawn --name "invoice api" --worktree' 'a Worker, on Billing rewrite'
		does Run 'director team spawn --name schema --worktree' 'a Worker, on Billing rewrite'
		says 'Totals will move to minor units. I will check the work' 'when my Workers report.'
		;;
	'Return totals'*)
		context=168000
		commits api 'Round once, on the total'
		does Run 'director team spawn --name fixtures --worktree' 'a Worker, on Billing rewrite'
		says 'Totals are in minor units. I will land the fixtures when they are done.'
		lands=fixtures
		;;
	'Store totals'*)
		context=44000
		commits schema 'Store prices in minor units'
		cue workers
		says 'The migration is written.'
		;;
	'Run the migration'*)
		dialog permission 'Bash command' 'make migrate' 'Do you want to proceed?' Yes No
		if [ "$choice" = Yes ]; then
			does Run 'make migrate' '1 migration applied'
			says 'Prices are now stored in minor units.'
		else
			says 'I have not run it.'
		fi
		;;
	'Write invoices'*)
		model=haiku context=18000
		commits fixtures 'Add invoices in three currencies'
		cue workers
		says 'There is a fixture for each of the three currencies.'
		;;
	'Find out why CI'*)
		model=opus context=88000
		toil Read ci/run-8812.log ci/run-8809.log ci/run-8791.log
		;;
	'TestRetry sleeps'*)
		commits retry 'Wait for the answer in TestRetry'
		cue workers
		says 'It passed 500 runs in a row. Shall I do the same for TestBackoff?'
		;;
	'Move the five worst'*)
		model=haiku context=12000
		commits quarantine 'Quarantine five tests'
		cue workers
		says 'The five are quarantined, and still run every night.'
		;;
	'A comma in'*)
		context=52000
		does Read export/csv.go '18 lines'
		commits export 'Quote the fields of an export'
		cue question
		says 'Fields are now quoted, and a test covers it. It is ready to land.'
		;;
	'Explain the new rounding'*)
		context=24000
		commits pricing 'Explain the new rounding'
		cue question
		dialog question 'Ask · Pricing page' 'Which currency should the examples use?' '' "The customer's" 'Always EUR'
		says "Noted: $choice."
		;;
	*)
		sleep 1
		says 'Noted. A real agent would get on with it, but I am a script.'
		;;
	esac
	printf '{"hook_event_name":"Stop","session_id":"%s","last_assistant_message":%s}' "$DEMO_CONVERSATION" "$(json "$answer")" | "$DEMO_DIRECTOR" _note "$desk"
	report done "$answer"
}

if [ -n "$first" ]; then turn "$first"; else report idle; fi
while listen; do turn "$prompt"; done

package tmux

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A call speaks to the server as tmux's own client does, on a connection that lasts for that call.
// Running that client would cost a process for each look at a screen. A client in control mode
// would stay, but it can crash tmux 3.2 to 3.6 if it or another client leaves while it connects.
//
// tmux keeps this protocol the same across releases, so that a new client works with an old server.

const protocolVersion = 8

type messageType uint32

const (
	wrongVersion messageType = 12

	identifyFlags    messageType = 100
	identifyTerminal messageType = 101
	identifyTTY      messageType = 102
	identifyDone     messageType = 106
	identifyFolder   messageType = 108

	runCommand messageType = 200
	exitClient messageType = 203

	readOpen   messageType = 300
	readData   messageType = 301
	readDone   messageType = 302
	writeOpen  messageType = 303
	writeData  messageType = 304
	writeReady messageType = 305
)

const (
	// A header is a message's type, its whole length, the protocol's version and a process id.
	headerSize = 16
	maxBody    = 16<<10 - headerSize
	// utf8Flag keeps tmux from replacing all that is not ASCII.
	utf8Flag      = 0x10000
	standardError = 2
)

// Refusal is an error that tmux itself answered with.
type Refusal string

func (r Refusal) Error() string { return "tmux: " + string(r) }

func (r Refusal) isAboutMissingTarget() bool {
	return strings.HasPrefix(string(r), "can't find") || strings.HasPrefix(string(r), "no such")
}

var errHungUp = errors.New("the connection to tmux was lost")

// message is a header, some numbers and then some text.
func message(kind messageType, text string, numbers ...uint32) []byte {
	header := []uint32{uint32(kind), uint32(headerSize + 4*len(numbers) + len(text)), protocolVersion, 0}
	encoded, _ := binary.Append(nil, binary.NativeEndian, append(header, numbers...))
	return append(encoded, text...)
}

// exchange has the server run a command line with the given standard input, and returns what that prints.
func exchange(conn io.ReadWriter, args []string, input string) (string, error) {
	packed := strings.Join(args, "\x00") + "\x00"
	if 4+len(packed) > maxBody || strings.Count(packed, "\x00") != len(args) {
		return "", errors.New("the command is too long for tmux, or has a NUL in it")
	}
	_, err := conn.Write(slices.Concat(
		message(identifyFlags, "", utf8Flag), message(identifyTerminal, "\x00"), message(identifyTTY, "\x00"),
		message(identifyFolder, "/\x00"), message(identifyDone, ""), message(runCommand, packed, uint32(len(args)))))

	var printed, complaint strings.Builder
	outputs := map[uint32]*strings.Builder{}
	for in := bufio.NewReader(conn); err == nil; {
		var m received
		if m, err = receive(in); err != nil {
			break
		}
		// The messages about files begin with the number of a stream.
		switch stream := m.number(0); m.kind {
		case wrongVersion:
			return "", fmt.Errorf("this tmux does not speak version %d of its protocol: upgrade Director, or use an earlier tmux", protocolVersion)
		case writeOpen:
			outputs[stream] = &printed
			if m.number(1) == standardError {
				outputs[stream] = &complaint
			}
			// If this fails, the next read says so.
			_, _ = conn.Write(message(writeReady, "", stream, 0))
		case writeData:
			if output := outputs[stream]; output != nil && len(m.body) >= 4 {
				output.Write(m.body[4:])
			}
		case readOpen:
			err = sendInput(conn, stream, input)
		case exitClient:
			if status := m.number(0); status != 0 {
				return "", Refusal(strings.TrimSpace(complaint.String()))
			}
			return printed.String(), nil
		default:
		}
	}
	return "", fmt.Errorf("%w: %w", errHungUp, err)
}

func sendInput(conn io.Writer, stream uint32, input string) error {
	var messages []byte
	for part := range slices.Chunk([]byte(input), maxBody-4) {
		messages = append(messages, message(readData, string(part), stream)...)
	}
	_, err := conn.Write(append(messages, message(readDone, "", stream, 0)...))
	return err
}

type received struct {
	kind messageType
	body []byte
}

func receive(in io.Reader) (received, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return received{}, err
	}
	// The upper half of the length has flags.
	length := int(uint16(binary.NativeEndian.Uint32(header[4:])))
	m := received{messageType(binary.NativeEndian.Uint32(header[:])), make([]byte, max(length-headerSize, 0))}
	_, err := io.ReadFull(in, m.body)
	return m, err
}

// number is 0 if the body is too short to have it.
func (m received) number(index int) uint32 {
	if len(m.body) < 4*(index+1) {
		return 0
	}
	return binary.NativeEndian.Uint32(m.body[4*index:])
}

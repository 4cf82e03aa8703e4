package sock

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const lengthBytes = 4

// Send writes a message as JSON behind its length, with a copy of the file if there is one.
func Send[Message any](conn *net.UnixConn, message Message, file *os.File) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	frame := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
	sent := 0
	if file != nil {
		raw, err := file.SyscallConn()
		if err != nil {
			return err
		}
		closed := raw.Control(func(fd uintptr) { sent, _, err = conn.WriteMsgUnix(frame, unix.UnixRights(int(fd)), nil) })
		if err := errors.Join(closed, err); err != nil || sent == len(frame) {
			return err
		}
	}
	_, err = conn.Write(frame[sent:])
	return err
}

// Receive reads what Send wrote. The file, if one came, does not block and is the caller's to close.
func Receive[Message any](conn *net.UnixConn) (message Message, file *os.File, err error) {
	length, rights := make([]byte, lengthBytes), make([]byte, unix.CmsgSpace(4))
	n, rightsLength, _, _, err := conn.ReadMsgUnix(length, rights)
	if err != nil {
		return message, nil, err
	}
	file = receivedFile(rights[:rightsLength])
	if _, err = io.ReadFull(conn, length[n:]); err == nil {
		var body []byte
		if body, err = io.ReadAll(io.LimitReader(conn, int64(binary.BigEndian.Uint32(length)))); err == nil {
			err = json.Unmarshal(body, &message)
		}
	}
	if err != nil && file != nil {
		_ = file.Close()
		file = nil
	}
	return message, file, err
}

func receivedFile(rights []byte) *os.File {
	messages, err := unix.ParseSocketControlMessage(rights)
	if err != nil || len(messages) == 0 {
		return nil
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil || len(fds) == 0 {
		return nil
	}
	_ = syscall.SetNonblock(fds[0], true)
	return os.NewFile(uintptr(fds[0]), "received")
}

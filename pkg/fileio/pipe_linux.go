package fileio

import (
	"os"

	"golang.org/x/sys/unix"
)

// WidenPipe asks for a larger buffer if file is a pipe, so that the programs at
// its ends have to wait for each other less often.
func WidenPipe(file *os.File) {
	const size = 1 << 20
	if conn, err := file.SyscallConn(); err == nil {
		// It fails for anything but a pipe, and past a user's quota. Neither matters.
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) })
	}
}

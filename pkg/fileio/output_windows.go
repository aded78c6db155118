package fileio

import (
	"errors"
	"io/fs"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// tryLock takes a file for this opening of it until that is closed, and reports false if another has it.
func tryLock(file *os.File) (bool, error) {
	// A locked byte cannot be read by others, so it is one that no file has.
	beyondTheEnd := &windows.Overlapped{OffsetHigh: math.MaxInt32}
	const how = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), how, 0, 1, 0, beyondTheEnd)
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

// mayWrite leaves it to the renaming, which Windows refuses for a file that the user may not replace.
func mayWrite(string) bool { return true }

// inheritOwner leaves a file the rights that its folder gives.
func inheritOwner(*os.File, fs.FileInfo) bool { return true }

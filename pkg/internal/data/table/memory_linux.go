package table

import (
	"syscall"
	"unsafe"
)

// newMemory returns room that will be read at random. Much of it is asked for
// in huge pages, since finding a small page can take as long as reading the row.
func newMemory(size int) []byte {
	const hugePage = 2 << 20
	if size < hugePage/2 {
		return make([]byte, size)
	}
	whole := (size + hugePage - 1) / hugePage * hugePage
	memory := make([]byte, whole+hugePage)
	start := -uintptr(unsafe.Pointer(&memory[0])) % hugePage
	memory = memory[start:][:whole]
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice
	return memory[:size]
}

package flow

import "golang.org/x/sys/unix"

// NewLarge returns an empty buffer of several MiB that is going to be filled. It asks for huge pages,
// since otherwise the system takes longer to hand out each small one than evmap does to fill it.
func NewLarge(capacity int) []byte {
	buffer := make([]byte, capacity)
	_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) // which is only advice
	return buffer[:0]
}

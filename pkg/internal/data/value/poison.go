package value

// Poison spoils memory that is about to be reused, so that a value which still
// borrows it gives itself away. It does nothing without the build tag poison.
func Poison(memory []byte) {
	if poisons {
		for i := range memory {
			memory[i] = 0xFF
		}
	}
}

// poison spoils all that the arena has given out.
func (a *Arena) poison() {
	for _, chunk := range a.chunks {
		Poison(chunk)
	}
	spoilt := Member{Key: "\xff", Value: NewString("\xff")}
	for i := range a.members {
		a.members[i] = spoilt
	}
	for i := range a.nodes {
		a.nodes[i] = Node{Name: spoilt.Key, Members: a.members}
	}
}

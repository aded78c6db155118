package value

// The sizes from which a search pays for a hash table.
const (
	manyMembers    = 48
	manyAttributes = 64
)

// index speeds up the searches in a node.
type index struct {
	members    map[string][]Member // by key and, in an element, also by local name
	namespaces map[string]string   // by prefix
}

func indexNamespaces(attrs []Member) *index {
	namespaces := map[string]string{}
	for _, attr := range attrs {
		if prefix, ok := Declares(attr.Key); ok {
			namespaces[prefix] = attr.Value.text
		}
	}
	return &index{namespaces: namespaces}
}

// Indexed returns v opened, and such that [Arena.Get] takes the same time however many members it has.
func (a *Arena) Indexed(v Value) Value {
	v = a.Open(v)
	if v.kind != Object && v.kind != Element || len(v.node.Members) < manyMembers {
		return v
	}
	members := make(map[string][]Member, len(v.node.Members))
	for _, m := range v.node.Members {
		members[m.Key] = append(members[m.Key], m)
		if prefix, local := SplitName(m.Key); v.kind == Element && prefix != "" {
			members[local] = append(members[local], m)
		}
	}
	indexed := a.NewNode()
	*indexed = *v.node
	indexed.index = &index{members: members}
	v.node = indexed
	return v
}

// candidates returns the members among which those called key are.
func (n *Node) candidates(key string) []Member {
	if n.index != nil && n.index.members != nil {
		return n.index.members[key]
	}
	return n.Members
}

// keyIndex finds keys in a list of members that only grows. It searches a short
// list and hashes a long one.
type keyIndex map[string]int

func (x *keyIndex) find(members []Member, key string) int {
	if len(members) < manyMembers {
		for i := range members {
			if sameKey(members[i].Key, key) {
				return i
			}
		}
		return -1
	}
	if *x == nil {
		*x = keyIndex{}
	}
	for i := len(*x); i < len(members); i++ {
		(*x)[members[i].Key] = i
	}
	if at, ok := (*x)[key]; ok {
		return at
	}
	return -1
}

// sameKey is a == b, with the call to compare bytes avoided for most unequal keys.
func sameKey(a, b string) bool {
	return len(a) == len(b) && (len(a) == 0 || a[len(a)-1] == b[len(b)-1] && a == b)
}

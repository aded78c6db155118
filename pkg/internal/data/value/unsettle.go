package value

import "strings"

// Unsettle is the reverse of AsData for an element's object that has been
// edited. It returns an element in the place of original, so that paths go on
// following the rules of XML. A list or object that did not come from XML is
// kept as it is, among the children.
func (a *Arena) Unsettle(v Value, original *Node) Value {
	return a.toElement(v, original.Name, original.Parent)
}

func (a *Arena) toElement(v Value, name string, parent *Node) Value {
	if v.kind > String && v.flags&FromXML == 0 {
		return v
	}
	node := a.NewNode()
	node.Name, node.Parent = name, parent
	fields, text := a.Members(v), v
	if v.kind == Object {
		text = NewString("")
	}
	mark := a.Mark()
	for _, field := range fields {
		if attribute, ok := strings.CutPrefix(field.Key, "@"); ok {
			a.Push(attribute, field.Value)
		}
	}
	node.Attrs = a.Take(mark)
	for _, field := range fields {
		switch {
		case field.Key == TextKey:
			text = field.Value
		case strings.HasPrefix(field.Key, "@"):
		case field.Value.kind == List && field.Value.flags&FromXML != 0:
			items := a.Members(field.Value)
			for _, item := range items {
				child := a.toElement(item.Value, field.Key, node)
				if len(items) == 1 {
					child.flags |= Listed
				}
				a.Push(field.Key, child)
			}
		default:
			a.Push(field.Key, a.toElement(field.Value, field.Key, node))
		}
	}
	element := NewElement(node, a.Text(text), 0)
	if text.IsNull() {
		element.flags = Nil
	} else if text.kind < String {
		element.flags = Inferred
	}
	if a.Mark() > mark && element.text != "" {
		a.Push("", NewString(element.text))
		element.text = ""
	}
	if node.Members = a.Take(mark); v.kind == Object && len(fields) == 0 {
		element.flags |= Whole
	}
	return element
}

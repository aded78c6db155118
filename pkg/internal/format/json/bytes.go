package json

func isSpace(c byte) bool {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'
	return c <= ' ' && spaces>>c&1 != 0
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func isOpener(c byte) bool { return c == '{' || c == '[' }

func isCloser(c byte) bool { return c == '}' || c == ']' }

func closerOf(opener byte) byte { return opener + ('}' - '{') }

func isHexDigit(c byte) bool { return c-'0' <= 9 || c|0x20-'a' <= 5 }

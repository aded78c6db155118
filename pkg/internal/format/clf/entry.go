package clf

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

var (
	errNoTime    = errors.New(`the line is none of an access log: it has no [time] right before a "request"`)
	errNoClient  = errors.New("the line does not begin with an address, an identity and a user")
	errOwnField  = errors.New("the line has a field of its own between the user and the time; read it with -I pattern")
	errNoStatus  = errors.New("the request is not followed by a status and a size")
	errOpenQuote = errors.New("a quote after the size is not closed")
)

// entry is the parts of a line, as they are written:
//
//	prefix ip ident user [time] "method url protocol" status bytes "referrer" "agent" extra
type entry struct {
	prefix, ip, ident, user, time string
	method, url, protocol         string
	request                       string // in place of those three, if it does not have them
	status, bytes                 string
	referrer, agent, extra        string
}

func (e *entry) parse(line string) error {
	client, time, rest := cutTime(strings.TrimPrefix(line, linewise.ByteOrderMark))
	if time == "" {
		return errNoTime
	}
	e.time = time
	if !e.parseClient(client) {
		return errNoClient
	}
	if e.hasFieldAfterUser() {
		return errOwnField
	}
	rest, found := e.parseRequestAndResult(rest)
	if !found {
		return errNoStatus
	}
	return e.parseTail(rest)
}

// cutTime returns the time, what stands before it, and what follows the opening quote of the request.
func cutTime(line string) (before, time, after string) {
	const shortest = len("1/Jan/2000:0")
	closing := strings.IndexByte(line, ']')
	if closing >= 0 && !strings.HasPrefix(line[closing:], `] "`) {
		closing = strings.Index(line, `] "`)
	}
	if closing < 0 {
		return "", "", ""
	}
	opening := closing - len("[02/Jan/2006:15:04:05 -0700") // which spares most lines the search
	if bytescan.At(line, opening) != '[' {
		opening = strings.LastIndexByte(line[:closing], '[')
	}
	time = line[opening+1 : closing]
	if bytescan.At(line, opening-1) != ' ' || len(time) < shortest || !linewise.IsDigit(time[0]) {
		return "", "", ""
	}
	return line[:opening-1], time, line[closing+len(`] "`):]
}

// parseClient reads what stands before the time.
func (e *entry) parseClient(text string) bool {
	addresses, isAnonymous := strings.CutSuffix(text, " - -")
	if !isAnonymous {
		addresses, e.ident, e.user = cutUser(text)
	}
	if e.user == `""` { // as Apache writes an empty name
		e.user = ""
	}
	e.ip = addresses
	if strings.IndexByte(addresses, ' ') >= 0 {
		e.prefix, e.ip = cutAddress(addresses)
	}
	return isAddress(e.ip)
}

// hasFieldAfterUser reports that such a field has been taken for the user, as in "h - - 12", or for a part of the name.
func (e *entry) hasFieldAfterUser() bool {
	if e.user == "" {
		return false
	}
	isShifted := e.ip == "-" && e.prefix != "" && e.user != "-"
	return isShifted || !isName(e.user)
}

// isName reports whether text is one word, the subject of a certificate, or words such as people's names have.
func isName(text string) bool {
	first, rest, _ := strings.Cut(text, " ")
	if rest == "" || strings.Contains(first, "=") {
		return true
	}
	for word := range strings.SplitSeq(rest, " ") {
		if !isWordOfName(word) {
			return false
		}
	}
	return first != "-" && first != `""`
}

// isWordOfName tells "Ek" and "Jr." from numbers, hosts, paths and what is in quotes or brackets.
func isWordOfName(word string) bool {
	if strings.Contains(word, `\x`) { // a letter outside ASCII
		return true
	}
	hasSigns := strings.ContainsAny(word, `0123456789:/="[`)
	isHost := strings.Contains(word, ".") && !strings.HasSuffix(word, ".")
	return word != "-" && !hasSigns && !isHost
}

// cutUser finds a name that has blanks in it by the dash before it, which is what nearly all servers have as ident.
func cutUser(text string) (addresses, ident, user string) {
	rest, user := cutLastWord(text)
	addresses, ident = cutLastWord(rest)
	if ident == "-" {
		return addresses, ident, user
	}
	if before, name, found := strings.Cut(rest, " - "); found {
		return before, "-", text[len(rest)-len(name):]
	}
	return addresses, ident, user
}

// cutAddress takes the last word for the client's address, with those that commas join to it, as proxies list them.
func cutAddress(text string) (prefix, address string) {
	prefix, _ = cutLastWord(strings.TrimRight(text, " "))
	for strings.HasSuffix(prefix, ",") {
		prefix, _ = cutLastWord(prefix)
	}
	return prefix, strings.Trim(text[len(prefix):], " ")
}

func cutLastWord(text string) (rest, word string) {
	blank := strings.LastIndexByte(text, ' ')
	return text[:max(blank, 0)], text[blank+1:]
}

func isAddress(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '"' || c == '=' || c < ' ' {
			return false
		}
	}
	return text != ""
}

// parseRequestAndResult returns what follows the size. Old servers do not escape the quotes in
// a request, so that ends at the first quote which a status and a size follow.
func (e *entry) parseRequestAndResult(text string) (rest string, found bool) {
	for end := 0; ; end++ {
		ahead := linewise.IndexUnescaped(text[end:], '"')
		if ahead < 0 {
			return "", false
		}
		end += ahead
		e.status, rest = cutNumber(text[end+1:])
		e.bytes, rest = cutNumber(rest)
		if e.bytes != "" && len(e.status) <= len("200") && isWordEnd(rest) {
			e.parseRequest(text[:end])
			return rest, true
		}
	}
}

// cutNumber returns the digits or the dash after the blank that text begins with.
func cutNumber(text string) (number, rest string) {
	if bytescan.At(text, 0) != ' ' {
		return "", text
	}
	end := 1 + linewise.CountDigits(text[1:])
	if bytescan.At(text, 1) == '-' {
		end++
	}
	if end == 1 {
		return "", text
	}
	return text[1:end], text[end:]
}

func isWordEnd(rest string) bool { return rest == "" || rest[0] == ' ' || rest[0] == '\t' }

// parseRequest takes a request without a protocol too, which is one of HTTP 0.9.
func (e *entry) parseRequest(text string) {
	blank := 0
	for blank < len(text) && isMethodChar(text[blank]) {
		blank++
	}
	if blank == 0 || bytescan.At(text, blank) != ' ' {
		e.request = text
		return
	}
	target := text[blank+1:]
	url, last := cutLastWord(target)
	switch {
	case url != "" && isProtocol(last):
		e.method, e.url, e.protocol = text[:blank], url, last
	case strings.HasPrefix(target, "/"):
		e.method, e.url = text[:blank], target
	default:
		e.request = text
	}
}

func isMethodChar(c byte) bool { return linewise.IsLetter(c) || c == '-' || c == '_' }

// isProtocol reports whether word is a name in capitals and a version, as HTTP/1.1 is.
func isProtocol(word string) bool {
	slash := 0
	for slash < len(word) && 'A' <= word[slash] && word[slash] <= 'Z' {
		slash++
	}
	return slash > 0 && bytescan.At(word, slash) == '/' && linewise.IsDigit(bytescan.At(word, slash+1))
}

// parseTail reads what follows the size. A lone part in quotes could be either of two, and so is an extra one.
func (e *entry) parseTail(text string) error {
	referrer, rest, hasReferrer := cutQuoted(text)
	agent, rest, hasAgent := cutQuoted(rest)
	if hasReferrer && hasAgent {
		e.referrer, e.agent = referrer, agent
		text = rest
	}
	if text == "" {
		return nil
	}
	e.extra = strings.Trim(text, " \t")
	if hasOpenQuote(text) {
		return errOpenQuote
	}
	return nil
}

// cutQuoted returns what is in the quotes after the blank that text begins with.
func cutQuoted(text string) (inside, rest string, found bool) {
	inside, found = strings.CutPrefix(text, ` "`)
	for end := 0; found; end++ {
		ahead := linewise.IndexUnescaped(inside[end:], '"')
		if ahead < 0 {
			break
		}
		end += ahead
		if isWordEnd(inside[end+1:]) {
			return inside[:end], inside[end+1:], true
		}
	}
	return "", text, false
}

func hasOpenQuote(text string) bool {
	for isOpen := false; ; isOpen = !isOpen {
		quote := linewise.IndexUnescaped(text, '"')
		if quote < 0 {
			return isOpen
		}
		text = text[quote+1:]
	}
}

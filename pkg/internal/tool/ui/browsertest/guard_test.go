package browsertest

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// ask sends a request to the test's own server, with the Host and Origin that are not empty.
func ask(t *testing.T, address, host, origin, command string) (status int, body string) {
	t.Helper()
	method := http.MethodGet
	if command != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(command))
	if err != nil {
		t.Fatal(err)
	}
	request.Host = host
	if origin != "" {
		request.Header.Set("Origin", origin)
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil || !strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("%v, with the header %v", err, response.Header)
	}
	return response.StatusCode, string(content)
}

func TestOnlyThePagesOwnRequestsAreAnswered(t *testing.T) {
	page := serve(t, files{"in.json": `{"marker": 1}`}, "in.json")
	parsed, _ := url.Parse(page)
	own := "http://127.0.0.1:" + parsed.Port()
	const look, api = `{"do": "look"}`, "api/command"
	if status, body := ask(t, page+api, "", own, look); status != http.StatusOK || !strings.Contains(body, "marker") {
		t.Fatalf("the page itself gets %d: %s", status, body)
	}
	for name, c := range map[string]struct{ address, host, origin, command string }{
		"the page without the token": {own + "/", "", "", ""},
		"a script without the token": {own + "/main.js", "", "", ""},
		"a command without it":       {own + "/" + api, "", own, look},
		"another token":              {strings.TrimSuffix(page, "/") + "x/" + api, "", own, look},
		"another host":               {page, "other.example:" + parsed.Port(), "", ""},
		"another origin":             {page + api, "", "http://other.example", look},
		"another port":               {page + api, "", "http://127.0.0.1:1", look},
		"no origin":                  {page + api, "", "", look},
	} {
		if status, body := ask(t, c.address, c.host, c.origin, c.command); status != http.StatusForbidden {
			t.Errorf("%s gets %d: %s", name, status, body)
		}
	}
}

func TestEnvSeesOnlyTheFlag(t *testing.T) {
	t.Setenv("HIDDEN", "of-the-process")
	folder := files{"in.json": "{}", "m.yaml": `map: "{{ env('GIVEN') }} {{ env('HIDDEN') | default('unset') }}"`}
	page := serve(t, folder, "-m", "m.yaml", "in.json", "--env", "GIVEN=of-the-flag")
	_, body := ask(t, page+"api/command", "", originOf(page), `{"do": "look"}`)
	if !strings.Contains(body, "of-the-flag unset") || strings.Contains(body, "of-the-process") {
		t.Error(body)
	}
}

func TestTablesAreChosenFromListsAndOnlyRead(t *testing.T) {
	enter(t, files{"in.csv": "id,city\na1,Wuxi\n"})
	evmap(t, "in.csv", "-o", "sqlite:from.db", "-O", "table=sites", "-O", "create=true")
	evmap(t, "in.csv", "--select", "town=city", "-o", "sqlite:to.db", "-O", "table=towns", "-O", "create=true")
	before := read(t, "from.db") + read(t, "to.db")
	page := serveHere(t, "sqlite:from.db", "--like", "sqlite:to.db")
	for _, c := range []struct{ command, want string }{
		{`{"do": "look"}`, `"parts":["sites"]`},
		{`{"do": "option", "section": "input", "key": "table", "text": "sites"}`, `"id":"$/city"`},
		{`{"do": "option", "section": "output", "key": "table", "text": "towns", "revision": 1}`, `"id":"$/town"`},
		{`{"do": "draft", "revision": 2}`, `town: \"{{ city }}\"`},
		{`{"do": "type", "text": "input: {query: DELETE FROM sites RETURNING id}"}`, "read-only"},
	} {
		if _, body := ask(t, page+"api/command", "", originOf(page), c.command); !strings.Contains(body, c.want) {
			t.Errorf("%s gives no %s in %s", c.command, c.want, body)
		}
	}
	if read(t, "from.db")+read(t, "to.db") != before {
		t.Error("a database has changed")
	}
}

func originOf(page string) string {
	parsed, _ := url.Parse(page)
	return "http://" + parsed.Host
}

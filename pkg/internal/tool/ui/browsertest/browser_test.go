//go:build browser

package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience only ends a test that has failed: each wait is for a condition.
const patience = 5 * time.Minute

// tab is a page of the visual mapper, whose server runs in the test's own folder.
type tab struct {
	*testing.T
	ctx context.Context //nolint:containedctx // chromedp knows a tab by its context
	url string
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // without which it does not start as root
		chromedp.WSURLReadTimeout(patience))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stopAllocator)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	return ctx
}

// open shows the page of a new server. Any error in its console, such as a breach of its policy, fails the test.
func open(t *testing.T, folder files, args ...string) *tab {
	t.Helper()
	p := &tab{T: t, url: serve(t, folder, args...), ctx: startBrowser(t)}
	watching, stop := context.WithCancel(p.ctx)
	p.do(chromedp.EmulateViewport(1280, 800))
	console := chromedp.Console(watching)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for message, err := range console {
			if err == nil {
				t.Errorf("console: %s", message.Text)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-ended
	})
	p.do(chromedp.Navigate(p.url))
	p.settle()
	return p
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func evaluate[T any](p *tab, script string) T {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return result
}

// waitFor returns once a condition holds in the page.
func (p *tab) waitFor(condition string) {
	p.Helper()
	deadline := time.Now().Add(patience)
	for !evaluate[bool](p, "new Promise((done) => requestAnimationFrame(() => done(Boolean("+condition+"))))") {
		if time.Now().After(deadline) {
			p.Fatalf("this never came to hold: %s\nThe page says:\n%s", condition, p.text("body"))
		}
	}
}

// settle waits until every command has been answered.
func (p *tab) settle() {
	p.Helper()
	p.waitFor(`document.body.ariaBusy === "false"`)
}

func query(selector string) string { return "document.querySelector(" + strconv.Quote(selector) + ")" }

func source(id string) string { return fmt.Sprintf(`#source [data-id="$%s"]`, id) }
func target(id string) string { return fmt.Sprintf(`#target [data-id="$%s"]`, id) }

const adder = "#target .adder"

func (p *tab) text(selector string) string {
	p.Helper()
	return evaluate[string](p, "((e) => e?.value || e?.textContent || '')("+query(selector)+")")
}

func (p *tab) has(selector string) bool {
	p.Helper()
	return evaluate[bool](p, "Boolean("+query(selector)+")")
}

func (p *tab) expect(selector, part string) {
	p.Helper()
	if got := p.text(selector); !strings.Contains(got, part) {
		p.Fatalf("%s has\n%s\nwhich lacks\n%s", selector, got, part)
	}
}

func (p *tab) middleOf(selector string) (x, y float64) {
	p.Helper()
	p.waitFor(query(selector))
	const middle = "((box) => [box.x + box.width / 2, box.y + box.height / 2])(%s.getBoundingClientRect())"
	point := evaluate[[2]float64](p, fmt.Sprintf(middle, query(selector)))
	return point[0], point[1]
}

func (p *tab) click(selector string) {
	p.Helper()
	p.do(chromedp.MouseClickXY(p.middleOf(selector)))
	p.settle()
}

func (p *tab) drag(from, to string) {
	p.Helper()
	fromX, fromY := p.middleOf(from)
	toX, toY := p.middleOf(to)
	p.do(
		chromedp.MouseEvent(chromedp.MousePressed, fromX, fromY, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(chromedp.MouseMoved, toX, toY, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, toX, toY, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	p.settle()
}

// press sends each key's text with its going down, as a keyboard does. Sent apart, as by
// chromedp.KeyEvent, the text would arrive even if the page has taken the key for itself.
func (p *tab) press(keys string, modifiers ...chromedp.Modifier) {
	p.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		if len(modifiers) == 0 {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(modifiers...)(event)
			if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event); err != nil {
				p.Fatal(err)
			}
		}
		if key == '\r' { // which may open or close something, on the server's word
			p.settle()
		}
	}
	p.settle()
}

// paste puts text in place of the selection, all at once.
func (p *tab) paste(text string) {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		p.Fatal(err)
	}
	p.settle()
}

// selectInYAML selects the first occurrence of some text.
func (p *tab) selectInYAML(text string) {
	p.Helper()
	const script = `((area, text) => {
		area.focus();
		area.setSelectionRange(area.value.indexOf(text), area.value.indexOf(text) + text.length);
		return true;
	})(%s, %q)`
	evaluate[bool](p, fmt.Sprintf(script, query("#editor-text"), text))
}

// expectSameOutput checks that the command which the page gives writes what the page shows.
func (p *tab) expectSameOutput(want string) {
	p.Helper()
	p.click("#tab-sample")
	shown := p.text("#sample-text")
	p.click("#show-command")
	command := p.text("#command")
	p.press(kb.Escape)
	if written := evmap(p.T, strings.Fields(command)[1:]...); written != shown || shown != want {
		p.Errorf("%s writes\n%s\nThe page shows\n%s\nBoth should be\n%s", command, written, shown, want)
	}
}

//go:build browser

package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const orders = `{"shop": "north", "orders": [
 {"id": "007", "buyer": {"first": "Ines", "last": "Berg"},
  "lines": [{"sku": "tea", "qty": 3}, {"sku": "pot", "qty": 1}]},
 {"id": "008", "buyer": {"first": "Olu", "last": "Eze"}, "lines": [{"sku": "cup", "qty": "many"}]}]}`

func TestDrawingAMappingWithTheMouse(t *testing.T) {
	p := open(t, nil)
	p.expect("#source-empty", "Begin with a sample")
	write(t, "orders.json", orders)
	p.click("#begin")
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#picker"), []string{absolute(t, "orders.json")}))
	p.drag(source("/orders"), target(""))
	p.drag(source("/orders/id"), adder)
	p.drag(source("/shop"), adder)
	p.click(adder)
	p.press("name\r")
	p.drag(source("/orders/buyer/first"), target("/name"))
	p.drag(source("/orders/buyer/last"), target("/name"))
	p.click(adder)
	p.press("items\tL\t\t\r")
	p.drag(source("/orders/lines"), target("/items"))
	p.drag(source("/orders/lines/sku"), target("/items"))

	p.click(source("/orders/buyer/last"))
	p.expect("#target .row.lit", `"Ines Berg"`)
	p.expect(".text-line.lit", "name:")
	p.waitFor(query("#wires-lit") + ".getAttribute('d')")

	p.click("#save")
	p.press("orders\r")
	const want = `each: orders
map:
  id: "{{ id }}"
  shop: "{{ $parent.shop }}"
  name: "{{ buyer.first }} {{ buyer.last }}"
  items:
    $each: lines
    sku: "{{ sku }}"
`
	if got := read(t, "orders.yaml"); got != want {
		t.Errorf("saved:\n%s", got)
	}
	p.expectSameOutput(`{"id":"007","shop":"north","name":"Ines Berg","items":[{"sku":"tea"},{"sku":"pot"}]}
{"id":"008","shop":"north","name":"Olu Eze","items":[{"sku":"cup"}]}
`)
	p.click("#save-fixture")
	p.press("\r")
	if report := evmap(t, "test"); !strings.Contains(report, "1 passed") {
		t.Error(report)
	}
}

func TestMappingToAnExampleWithTheKeyboard(t *testing.T) {
	folder := files{"orders.json": orders, "wanted.csv": "Order;Buyer\n007;BERG\n008;EZE\n"}
	p := open(t, folder, "-m", "m.yaml", "orders.json", "--like", "wanted.csv")
	p.press(kb.F6 + "/last\r\r/Buyer\r\r")
	p.press(kb.F6 + "\r | upp")
	p.waitFor(query("#completions:not([hidden])"))
	p.press("\r\r")
	p.expect(target("/Buyer"), `buyer.last | upper"BERG"`)
	p.press("]")
	p.expect(target("/Buyer"), `"EZE"`)

	p.click("#tab-example")
	p.expect("#output-body", "Order is not in the mapping yet")
	p.click("#draft")
	p.expect("#output-body", "Nothing differs")

	p.click("#clause-where")
	p.press("id != '008'")
	p.click("#output-options")
	p.click("#option-delimiter")
	p.press(kb.End + kb.Backspace + "|\t")
	p.press(kb.Escape)
	p.press("s", kb.ModifierCtrl)
	p.expectSameOutput("Order|Buyer\n007|BERG\n")
}

func TestTheFileStaysTheUsersOwn(t *testing.T) {
	const text = "# Orders\r\neach: orders   # each of them\r\nmap:\r\n    id: '{{ id }}' # as text\r\n    n: 1\r\n"
	p := open(t, files{"m.yaml": text, "orders.json": orders}, "-m", "m.yaml", "orders.json")
	p.selectInYAML("n: 1")
	p.paste(`n: "{{ lines | lenggth }}`)
	p.expect("#problems", "invalid YAML")
	p.expect(target("/id"), `"007"`)
	p.press(`"`)
	p.expect(".text-line.fault", "lenggth")
	p.expect(target("/n"), `did you mean "length"`)
	p.selectInYAML("lenggth")
	p.paste("length")
	p.click(target("/n"))
	p.press(kb.ArrowUp, kb.ModifierAlt)
	p.press(kb.F2 + "count\r")
	p.press("s", kb.ModifierCtrl)
	want := strings.Replace(text, "    id:", "    count: \"{{ lines | length }}\"\r\n    id:", 1)
	if got := read(t, "m.yaml"); got != strings.TrimSuffix(want, "    n: 1\r\n") {
		t.Errorf("saved %q", got)
	}

	for p.has("#undo:enabled") {
		p.press("z", kb.ModifierCtrl)
	}
	if evaluate[bool](p, "dispatchEvent(new Event('beforeunload', {cancelable: true}))") {
		t.Error("leaving with unsaved work does not ask")
	}
	p.press("s", kb.ModifierCtrl)
	if got := read(t, "m.yaml"); got != text {
		t.Errorf("after undoing all, saved %q", got)
	}

	p.click("#redo")
	write(t, "m.yaml", "# theirs\n")
	p.click("#save")
	p.expect("#banner", "changed on disk")
	if got := read(t, "m.yaml"); got != "# theirs\n" {
		t.Errorf("their change became %q", got)
	}
	p.click("#reload")
	p.expect("#editor-text", "# theirs")
}

func TestNothingIsLostAroundARename(t *testing.T) {
	const text = "map: {a: '{{ shop }}', b: 1}\n"
	p := open(t, files{"m.yaml": text, "orders.json": orders}, "-m", "m.yaml", "orders.json")
	p.click(target("/a"))
	p.press(kb.F2 + "store")
	p.press("s", kb.ModifierCtrl)
	if got := read(t, "m.yaml"); got != "map: {store: '{{ shop }}', b: 1}\n" {
		t.Errorf("saved %q", got)
	}
	p.press("s")
	p.click("#expression")
	p.press(kb.End + " | upper")
	p.expect(target("/stores"), `"NORTH"`)

	p.click("#field-name")
	p.press(kb.End + "2")
	p.click(target("/b"))
	p.expect("#editor-text", "stores2:")
	p.expect("#field-name", "b")
}

func TestAnExpressionCanBeTypedBeforeItsFieldIsAdded(t *testing.T) {
	p := open(t, files{"orders.json": orders}, "orders.json")
	p.click(adder)
	p.press("store")
	evaluate[bool](p, `((name) => {
		name.form.requestSubmit();
		name.form.requestSubmit();
		name.value += "sh";
		return true;
	})(`+query("#new-name")+")")
	p.settle()
	p.press("op")
	p.expect(target("/store"), `shop"north"`)
}

func TestARejectedEventLeadsToItsField(t *testing.T) {
	const text = "each: orders.lines\nmap: {sku: '{{ sku }}', n: '{{ qty | int }}'}\n"
	p := open(t, files{"m.yaml": text, "orders.json": orders}, "-m", "m.yaml", "orders.json")
	p.click("#tab-rejected")
	p.click("#output-body .entry")
	p.expect("#target .row.chosen", `"many" is not an int`)
	p.expect(target("/sku"), `"cup"`)
	p.expect("#event-number", "3")
}

const receiver = `<eventReceiver name="orders" xmlns="http://wso2.org/carbon/eventreceiver">
  <from eventAdapterType="http"/>
  <mapping customMapping="enable" type="json">
    <property><from jsonPath="$.shop"/><to name="store" type="string"/></property>
    <property><from jsonPath="$.orders[0].id"/><to name="first" type="string"/></property>
  </mapping>
  <to streamName="orders" version="1.0.0"/>
</eventReceiver>
`

func TestAnotherDialectIsShownAndSavedAsYAML(t *testing.T) {
	p := open(t, files{"receiver.xml": receiver, "orders.json": orders}, "-m", "receiver.xml", "orders.json")
	p.expect(target("/store"), `"north"`)
	p.waitFor(query(source("/shop") + " .port.used"))
	p.click("#convert")
	p.press("\r")
	p.expect("#file-name", "receiver.yaml")
	p.expectSameOutput(evmap(t, "-m", "receiver.xml", "orders.json"))
	if read(t, "receiver.xml") != receiver {
		t.Error("the original has changed")
	}
}

func TestEventTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror='document.title=1'><script>document.title=1</script>`
	p := open(t, nil)
	p.click("#begin")
	p.paste(fmt.Sprintf("{%[1]q: %[1]q, \"n\": 1}\n{\"n\": %[1]q}\n", markup))
	p.click("dialog .primary")
	p.drag("#source .row:nth-child(2)", adder)
	p.drag(source("/n"), adder)
	p.press("\r | int")
	p.click("#source .row:nth-child(2)")
	p.expect("#inspector", markup)
	p.expect("#target .row.lit", markup)
	for _, name := range []string{"event", "sample", "rejected"} {
		p.click("#tab-" + name)
		p.expect("#output-body", "<img src=x onerror=")
		if p.has("main img, main script") {
			t.Errorf("the text has become elements, under %s", name)
		}
	}
	if !evaluate[bool](p, "document.title.includes('evmap')") {
		t.Error("a script has run")
	}
}

func TestALongListIsDrawnOnlyInSightAndCanBeSearched(t *testing.T) {
	var fields []string
	for i := range 1000 {
		fields = append(fields, fmt.Sprintf(`"field%d": %d`, i, i))
	}
	p := open(t, files{"wide.json": `{"all": {` + strings.Join(fields, ",") + "}}"}, "wide.json")
	if rows := evaluate[int](p, "document.querySelectorAll('#source .row').length"); rows > 100 {
		t.Errorf("there are %d rows", rows)
	}
	p.press(kb.F6 + kb.End)
	p.drag(source("/all/field999"), adder)
	line := query("#wires-lit") + ".getAttribute('d')"
	before := evaluate[string](p, line)
	evaluate[int](p, query("#source-tree")+".scrollTop -= 100")
	p.waitFor(fmt.Sprintf("%s !== %q", line, before))

	p.click("#source-fold")
	if p.has(source("/all/field999")) {
		t.Error("a folded field is shown")
	}
	p.click("#source-search")
	p.press("field512\r")
	p.expect("#source .row.chosen", "field512")
}

func TestDroppedRowsAreGrouped(t *testing.T) {
	p := open(t, nil)
	evaluate[bool](p, `(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["order,sku\nA,tea\nB,pot\nA,cup\n"], "rows.csv"));
		return document.querySelector("#source").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
	})()`)
	p.drag(source("/order"), adder)
	p.click("#clause-group")
	p.press("order")
	p.expect("#problems", "$group")
	p.drag(source("group"), adder)
	p.click(target("/items/order"))
	p.press(kb.Delete)
	p.press("s", kb.ModifierCtrl)
	p.press("\r")
	write(t, "rows.csv", "order,sku\nA,tea\nB,pot\nA,cup\n")
	p.expectSameOutput(`{"order":"A","items":[{"sku":"tea"},{"sku":"cup"}]}
{"order":"B","items":[{"sku":"pot"}]}
`)
}

//go:build browser

package browsertest

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

var screenshot = flag.String("screenshot", "", "write the manual's picture to this file")

func absolute(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func (p *tab) capture(name string) {
	p.Helper()
	picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		p.Fatal(err)
	}
	write(p.T, name, string(picture))
}

func inventedOrders() string {
	const order = `  <order id="%d" placed="2025-03-%02dT09:30:00Z" status="paid">
    <buyer><first>%s</first><last>%s</last><email>%[3]s@example.org</email></buyer>
    <ship><city>%[5]s</city><zip>%05d</zip></ship>
    <line><sku>TEA-%d</sku><qty>3</qty><price>19.90</price></line>
    <line><sku>POT-2</sku><qty>1</qty><price>240.00</price></line>
  </order>
`
	people := [][3]string{{"Maja", "Lind", "Uppsala"}, {"Ivo", "Kask", "Tartu"}, {"Olu", "Eze", "Enugu"}}
	var text strings.Builder
	for i := range 240 {
		person := people[i%len(people)]
		fmt.Fprintf(&text, order, 1001+i, 1+i%28, person[0], person[1], person[2], 742+i, 1+i%9)
	}
	return "<orders shop=\"north\">\n" + text.String() + "</orders>\n"
}

const inventedMapping = `# Paid orders, for the warehouse.
each: orders.order
where: "@status == 'paid'"

map:
  number: "{{ @id | int }}"
  shop: "{{ $parent.@shop }}"
  day: "{{ @placed | formatTime('%F') }}"
  customer:
    name: "{{ buyer.first }} {{ buyer.last }}"
    city: "{{ ship.city }}"
    zip: "{{ ship.zip }}"  # keeps its zeros
  items:
    $each: line
    article: "{{ sku }}"
    count: "{{ qty | int }}"
    cost: "{{ qty * price }}"
`

func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("make screenshot runs this")
	}
	folder := files{"orders.xml": inventedOrders(), "orders.yaml": inventedMapping}
	p := open(t, folder, "-m", "orders.yaml", "orders.xml")
	p.do(chromedp.EmulateViewport(1360, 800, chromedp.EmulateScale(1.5)))
	p.click(target("/customer/name"))
	p.capture(*screenshot)
}

package draft_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const orderLines = `order_id,buyer,sku,qty
1041,Berg,tea,3
1042,Ade,cup,6
1041,Berg,pot,1
1043,Berg,mug,7
1043,Berg,tin,8
`

func TestLikeFindsGroups(t *testing.T) {
	for _, c := range []struct {
		name    string
		example file
		has     []string // in the draft
	}{
		{
			name: "nested",
			example: file{"a.json", `{"id":1041,"n":2,"pieces":4,"lines":[{"s":"tea","q":3},{"s":"pot","q":1}]}
{"id":1042,"n":1,"pieces":6,"lines":[{"s":"cup","q":6}]}
`},
			has: []string{"group: order_id", "$each: $group", "$group | length", "$group[*].qty | sum"},
		},
		{
			name:    "one event",
			example: file{"a.json", `{"id":"1041","lines":[{"sku":"tea"},{"sku":"pot"}]}` + "\n"},
			has:     []string{"group: order_id", "$each: $group"},
		},
		{
			name: "plain lists",
			example: file{"a.json", `{"who":"Berg","skus":["tea","pot","mug","tin"]}
{"who":"Ade","skus":["cup"]}
`},
			has: []string{"group: buyer", "$group[*].sku"},
		},
		{
			name:    "totals",
			example: file{"a.csv", "who,lines,pieces\nBerg,4,19\nAde,1,6\n"},
			has:     []string{"group: buyer", "$group | length", "$group[*].qty | sum"},
		},
		{
			name: "XML",
			example: file{"a.xml", `<orders>
<order id="1041"><line sku="tea">3</line><line sku="pot">1</line></order>
<order id="1042"><line sku="cup">6</line></order>
</orders>`},
			has: []string{"group: order_id", "$each: $group", "On the same events, it gives the example"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := like(t, t, file{"in.csv", orderLines}, c.example)
			for _, part := range append(c.has, "gives the example") {
				if !strings.Contains(d.Text, part) || d.Doubts > 0 {
					t.Fatalf("want %s and no doubt:\n%s", part, d.Text)
				}
			}
		})
	}
}

func TestLikeNamesOtherKeys(t *testing.T) {
	input := file{"in.csv", "order,buyer,sku\n1041,Berg,tea\n1042,Ade,cup\n1041,Berg,pot\n"}
	d := like(t, t, input, file{"a.json", `{"order":"1041","lines":[{"sku":"tea"},{"sku":"pot"}]}`})
	if !strings.Contains(d.Text, "# TODO: buyer fits as well\ngroup: order\n") {
		t.Error(d.Text)
	}
}

func TestLikeTakesNoEnvelopeForAGroup(t *testing.T) {
	d := like(t, t, file{"in.csv", orderLines}, file{"a.json", `{"count":2,"rows":[{"sku":"mug"},{"sku":"tin"}]}`})
	if strings.Contains(d.Text, "group") {
		t.Error(d.Text)
	}
}

func TestLikeReadsBoolsAsTheyAreSpelt(t *testing.T) {
	const want = `{"id":"r1","ok":true}` + "\n" + `{"id":"r2","ok":false}` + "\n"
	const madeUp = `{"id":"x8","ok":false}` + "\n" + `{"id":"x9","ok":false}` + "\n"
	for _, spelling := range []string{"true false", "TRUE False", "yes No", "1 0", "Y n", "t f", "on OFF"} {
		yes, no, _ := strings.Cut(spelling, " ")
		input := file{"in.csv", "id,ok\nr1," + yes + "\nr2," + no + "\nr3,\n"}
		for _, example := range []string{want, madeUp} {
			d := like(t, t, input, file{"a.json", example})
			if diff := cmp.Diff(want+`{"id":"r3","ok":null}`+"\n", run(t, t, d, input)); diff != "" {
				t.Errorf("%s\n%s", d.Text, diff)
			}
		}
	}
}

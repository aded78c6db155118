package cli

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evmap/evmap/pkg/engine"
)

func TestProgressShowsAfterASecondAndMakesWayForMessages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		inputs := []input{{Input: engine.Reader("in", strings.NewReader(strings.Repeat("x", 4000)))}}
		p := startProgress(&terminal, inputs)
		r, _ := inputs[0].Open()
		if _, err := io.CopyN(io.Discard, r, 1000); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(p, "early\n")
		time.Sleep(progressDelay + progressInterval/2)
		fmt.Fprint(p, "late\n")
		p.stop()
		want := "early\n" + eraseLine + "[=====               ] 25% of 4 kB, 1 kB/s, 3s left" + eraseLine + "late\n"
		if terminal.String() != want {
			t.Errorf("got  %q\nwant %q", terminal.String(), want)
		}
	})
}

package expr

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// World is all that expressions see besides events.
type World struct {
	// Env looks up an environment variable.
	Env func(name string) (string, bool)
	// Now, unless it is zero, is what now() gives, and makes uuid() give the same in every run.
	Now time.Time
	// MaxEventSize bounds what a function unpacks.
	MaxEventSize int
}

// Draws tells apart the calls of a uuid() that is repeatable, however the events are divided among workers.
type Draws struct {
	Event int64 // the $index of the event that the mapping was given
	Count int   // since then
}

func worldFunctions() []Function {
	return []Function{
		{
			Name: "env", Params: "name", result: value.StringType,
			Help: "An environment variable or one of --env, or null if it is not set. The name cannot come " +
				"from an event.",
			Examples: examples(`env('NO_SUCH_VARIABLE') | default('dev')`, `"dev"`),
			build:    buildEnv,
		},
		{
			Name: "uuid", result: value.StringType, isVolatile: true,
			Help:     "A random UUID, of version 4. With --now, each run gives the same ones.",
			Examples: examples(`uuid() | matches('^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$')`, `true`),
			build:    buildUUID,
		},
	}
}

func buildEnv(c *call) Expr {
	name, _ := c.literal(0, "the name")
	v := value.NewNull()
	if text, ok := c.World.Env(name); ok {
		v = value.NewString(strings.ToValidUTF8(text, "\uFFFD"))
	}
	return Expr{Eval: func() value.Value { return v }}
}

func buildNow(c *call) Expr {
	if fixed := c.World.Now; !fixed.IsZero() {
		return Expr{Eval: func() value.Value { return c.timeValue(fixed, nil) }}
	}
	return Expr{Eval: func() value.Value { return c.timeValue(time.Now(), nil) }}
}

func buildUUID(c *call) Expr {
	id := make([]byte, 16)
	draw := func() { _, _ = rand.Read(id) } // which never fails
	if !c.World.Now.IsZero() {
		draw = c.repeatable(id)
	}
	return Expr{Eval: func() value.Value {
		draw()
		id[6] = id[6]&0x0f | 0x40 // the version
		id[8] = id[8]&0x3f | 0x80 // the variant
		const groups = "%x-%x-%x-%x-%x"
		return c.built(fmt.Appendf(c.a.Buffer(), groups, id[:4], id[4:6], id[6:8], id[8:10], id[10:]))
	}}
}

// repeatable returns a function that fills id with bytes that depend only on where and for what it is called.
func (c *call) repeatable(id []byte) func() {
	c.Needs.Index = true
	c.drawers++
	f, drawer, now := c.Frame, c.drawers, c.World.Now.UnixNano()
	var seed []byte
	return func() {
		f.Draws.Count++
		seed = fmt.Appendf(seed[:0], "%d %d %d %d %s", now, drawer, f.Draws.Event, f.Draws.Count, f.File)
		sum := sha256.Sum256(seed)
		copy(id, sum[:])
	}
}

package draft

import (
	"slices"
)

// route is the members that lead down from a field, through any lists on the way.
type route []*field

// mostLevels is how deeply a draft nests before it copies a value whole.
const mostLevels = 24

func (r route) last() *field { return r[len(r)-1] }

// holders returns the route without its last member.
func (r route) holders() route { return r[:len(r)-1] }

func (r route) names() []string {
	names := make([]string, len(r))
	for i, f := range r {
		names[i] = f.name
	}
	return names
}

// below returns the path that follows the route from another.
func (r route) below(path string) string {
	for _, f := range r {
		path = f.below(path)
	}
	return path
}

// crossesList reports whether the route passes through a list.
func (r route) crossesList() bool { return slices.ContainsFunc(r.holders(), (*field).hasItems) }

// isNested reports whether the route passes through a list of several items.
func (r route) isNested() bool {
	return slices.ContainsFunc(r.holders(), func(f *field) bool { return f.longest > 1 })
}

// at returns the objects at the end of a route from f: the items, if it ends in a list.
func (f *field) at(r route) *field {
	if len(r) == 0 {
		return f
	}
	return r.last().element()
}

// routes returns the route to each field below f that is wanted, outer ones first.
func (f *field) routes(wanted func(holder, member *field) bool) []route {
	var found []route
	for queue := []route{nil}; len(queue) > 0; queue = queue[1:] {
		holder := f.at(queue[0])
		for _, m := range holder.members {
			next := append(slices.Clip(queue[0]), m)
			if wanted(holder, m) {
				found = append(found, next)
			}
			if len(next) < mostLevels {
				queue = append(queue, next)
			}
		}
	}
	return found
}

// directRoutes returns the routes to the wanted fields that are not inside a list.
func (f *field) directRoutes(wanted func(*field) bool) []route {
	found := f.routes(func(_, m *field) bool { return wanted(m) })
	return slices.DeleteFunc(found, route.crossesList)
}

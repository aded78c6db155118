package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"testing"
)

// TestNoConditionHidesAnAssignment keeps to one step a line where no linter
// does: the head of an if or a switch may declare, but not change what is outside it.
func TestNoConditionHidesAnAssignment(t *testing.T) {
	files := token.NewFileSet()
	check := func(node ast.Node) bool {
		var head ast.Stmt
		switch n := node.(type) {
		case *ast.IfStmt:
			head = n.Init
		case *ast.SwitchStmt:
			head = n.Init
		}
		if head != nil && !declares(head) {
			t.Errorf("%s: give this statement a line of its own", files.Position(head.Pos()))
		}
		return true
	}
	err := filepath.WalkDir("../..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.Inspect(file, check)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func declares(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	return ok && assignment.Tok == token.DEFINE
}

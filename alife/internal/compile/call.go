package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/picoworld/picoworld/alife/internal/modelfile"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// call is one use of a built-in.
type call struct {
	*scope
	*builtin
	at     source.Pos
	actor  value         // self, or what stands before the dot
	guard  value         // of a verb: whether its actor and targets are there
	args   []value       // by parameter; nothing where none is given
	exprs  []syntax.Expr // the same, as written
	wanted bool          // its result is used
}

func (s *scope) call(e *syntax.CallExpr, wanted bool) value {
	actor, other := s.self, false
	var ident *syntax.Ident
	switch fn := e.Fn.(type) {
	case *syntax.Ident:
		ident = fn
	case *syntax.DotExpr:
		if module := spell(fn.X); (module == "math" || module == "random" || module == "np") && s.symbols[module].what == "" {
			refuse(s.pos(fn), fmt.Sprintf("there are no modules to import; write %s(…) alone", fn.Name.Name))
		}
		if ident, actor, other = fn.Name, s.expr(fn.X), true; actor.kind != reference {
			actor.mistake("an entity, a cell, a sector or the world")
		}
	default:
		refuse(s.pos(e), "only a named function can be called; to multiply, write *")
	}
	name, at := ident.Name, s.pos(ident)
	if f := s.functions[name]; f != nil {
		return s.inline(f, actor, at, e.Args)
	}
	if s.plugins[name] != nil {
		return s.about(actor, s.code).callPlugin(name, at, s.operands(e.Args...))
	}
	b := builtinNamed(name)
	if b == nil {
		s.unknownFunction(name, at)
	}
	if other && b.group.plain {
		refuse(at, fmt.Sprintf("%s is not called on something; write %[1]s(…) alone", name))
	}
	c := &call{scope: s, builtin: b, at: at, actor: actor, guard: always(true), wanted: wanted}
	if !other {
		c.actor.at = at
	}
	if b.group.acts {
		s.mustAct(name, at)
		c.actor = c.there(c.actor, true)
	}
	c.exprs = s.arguments(b.signature, b.parameters(), at, e.Args)
	c.evaluate()
	if !other || b.group.acts {
		return b.build(c)
	}
	return s.through(c.actor, func(actor value) value {
		c.actor = actor
		return b.build(c)
	})
}

var pythonNames = map[string]string{
	"random": "uniform(0, 1)", "choice": "pick(…)", "gauss": "normal(mean, sd)", "float": "the value itself, as every number is one",
	"print": "a measure, or `picoworld watch`", "count": "len(…)", "std": "sd(…)", "kill": "other.die()", "sorted": "min or max with key=",
}

func (s *scope) unknownFunction(name string, at source.Pos) {
	if instead := pythonNames[name]; instead != "" {
		refuse(at, fmt.Sprintf("there is no function called %s; use %s", name, instead))
	}
	known := slices.Concat(slices.Sorted(maps.Keys(s.functions)), slices.Sorted(maps.Keys(s.plugins)))
	for _, b := range builtins() {
		known = append(known, b.name())
	}
	refuse(at, "there is no function called "+name+cmp.Or(source.Suggest(name, known), "; `picoworld help language` lists them"))
}

// parameter is one of a function's.
type parameter struct {
	name           string
	optional, rest bool
}

// arguments matches arguments to parameters. Those that a rest parameter takes come last.
func (s *scope) arguments(signature string, params []parameter, at source.Pos, args []syntax.Expr) []syntax.Expr {
	exprs := make([]syntax.Expr, len(params))
	next := 0
	for _, arg := range args {
		named, ok := arg.(*syntax.BinaryExpr)
		switch {
		case ok && named.Op == syntax.EQ:
			i := slices.IndexFunc(params, func(p parameter) bool { return p.name == spell(named.X) && !p.rest })
			if i < 0 || exprs[i] != nil {
				refuse(s.pos(arg), fmt.Sprintf("%s is unknown or given twice; the form is %s", spell(named.X), signature))
			}
			exprs[i] = named.Y
		case next < len(params) && params[next].rest:
			exprs = append(exprs, arg)
		case next < len(params) && exprs[next] == nil:
			exprs[next] = arg
			next++
		default:
			refuse(s.pos(arg), "this is one argument too many; the form is "+signature)
		}
	}
	for i, p := range params {
		if exprs[i] == nil && !p.optional {
			refuse(at, fmt.Sprintf("%s is missing; the form is %s", p.name, signature))
		}
	}
	return exprs
}

// unevaluated are the parameters that take a name or a lambda, not a value.
var unevaluated = []string{"key", "weight", "event", "kind", "cause", "of", "module"}

// evaluate compiles the arguments that are values.
func (c *call) evaluate() {
	params := c.parameters()
	var given []syntax.Expr
	var places []int
	for i, e := range c.exprs {
		if e != nil && (i >= len(params) || !slices.Contains(unevaluated, params[i].name)) {
			given, places = append(given, e), append(places, i)
		}
	}
	c.args = make([]value, len(c.exprs))
	for i, v := range c.operands(given...) {
		if c.args[places[i]] = v; v.kind == nothing {
			refuse(v.at, v.name()+" gives no result; make it end in `return …`")
		}
	}
}

func (c *call) has(i int) bool { return c.args[i].kind != nothing }

// num returns an argument as a number, or fallback if it is not given.
func (c *call) num(i int, fallback float64) value {
	if !c.has(i) {
		return constant(fallback)
	}
	return c.number(c.args[i])
}

// word returns an argument that is a bare name or text, or "" if it is not given.
func (c *call) word(i int) string {
	e := c.exprs[i]
	if e == nil {
		return ""
	}
	ident, bare := e.(*syntax.Ident)
	for b := c.bound; bare && b != nil; b = b.outer {
		bare = b.name != ident.Name || b.value.kind != text
	}
	if bare {
		return ident.Name
	}
	v := c.expr(e)
	k, known := v.known()
	if !known || v.kind != text {
		refuse(v.at, "write the name itself here; it cannot be worked out while running")
	}
	return c.texts[k]
}

// function returns an argument such as key=: a lambda, or the name of an
// attribute or of a function of one argument.
func (c *call) function(i int) func(s *scope, item value) value {
	switch e := c.exprs[i].(type) {
	case nil:
		return nil
	case *syntax.LambdaExpr:
		if len(e.Params) == 1 {
			name := loopVariable(c.scope, e.Params[0])
			return func(s *scope, item value) value { return s.bind(name, item).expr(e.Body) }
		}
	case *syntax.Ident:
		return func(s *scope, item value) value {
			if _, attribute := s.symbols[e.Name]; !attribute && (s.functions[e.Name] != nil || builtinNamed(e.Name) != nil) {
				arg := &syntax.Ident{NamePos: e.NamePos, Name: "the item"}
				return s.bind(arg.Name, item).expr(&syntax.CallExpr{Fn: e, Lparen: e.NamePos, Args: []syntax.Expr{arg}, Rparen: e.NamePos})
			}
			return s.dot(item.like(value{at: s.pos(e), label: "each element"}), e.Name, s.pos(e)).like(value{at: s.pos(e), label: e.Name})
		}
	}
	refuse(c.pos(c.exprs[i]), "this must be an attribute's name, or a lambda of one argument such as `lambda o: o.mana`")
	return nil
}

// entity returns the actor, which must be an entity.
func (c *call) entity() value { return c.actorIn(state.Entities) }

func (c *call) actorIn(realms ...state.Realm) value {
	if c.actor.kind != reference {
		c.me(c.builtin.name(), c.at)
	}
	if c.actor.kind != reference || !slices.Contains(realms, c.actor.realm) {
		refuse(c.at, fmt.Sprintf("%s is for %s, not %s; call it on one, as in other.%[1]s(…), or change the rule's for:", c.builtin.name(), realmNames[realms[0]], c.actor.shape()))
	}
	return c.actor
}

// inline compiles a call of one of the model's functions.
func (s *scope) inline(f *modelfile.Function, actor value, at source.Pos, args []syntax.Expr) value {
	params, names := make([]parameter, len(f.Params)), make([]string, len(f.Params))
	for i, p := range f.Params {
		params[i].name, names[i] = p.Text, p.Text
	}
	values := s.operands(s.arguments(f.Name.Text+"("+strings.Join(names, ", ")+")", params, at, args)...)
	defer s.enter("the function "+f.Name.Text, at)()
	if f.Body.Expr != nil || s.block == nil {
		return s.through(s.handy(actor), func(actor value) value {
			inner := s.about(actor, f.Body)
			for i, v := range values {
				inner = inner.bind(names[i], s.handy(v))
			}
			if f.Body.Expr != nil {
				return inner.expr(f.Body.Expr)
			}
			return inner.evaluated(f.Body.Block)
		})
	}
	there := always(true)
	if !actor.isMember() && actor.ref != s.self.ref {
		actor = s.snapshot(actor)
		there, actor.maybeNone = s.snapshot(s.exists(actor, true).like(actor)), false
	}
	var result value
	block := s.apart(func(s *scope) { result = s.about(actor, f.Body).run(f, values, at) })
	s.branch(there, at, block, nil, false)
	if _, sure := there.known(); sure || result.kind == nothing {
		return result
	}
	result.risky = true
	return s.choose(there, result, noneValue)
}

// run compiles a function's statements, with locals of their own.
func (s *scope) run(f *modelfile.Function, values []value, at source.Pos) value {
	s.frame = newFrame()
	s.frame.function = true
	for i, p := range f.Params {
		if assigns(f.Body.Block, p.Text) {
			s.setLocal(p.Text, p.Pos, values[i])
			s.frame.locals[p.Text].read = true
		} else {
			s = s.bind(p.Text, s.snapshot(values[i]))
		}
	}
	if mayReturnNone(f.Body.Block) {
		s.setLocal(resultName, f.Name.Pos, noneValue.like(value{at: at}))
	}
	s.body(f.Body.Block)
	var result value
	if l := s.frame.locals[resultName]; l != nil {
		s.frame.assigned[l] = true
		result = s.readLocal(l, at)
	}
	s.close()
	return result
}

func assigns(stmts []syntax.Stmt, name string) bool {
	found := false
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(n syntax.Node) bool {
			if assign, ok := n.(*syntax.AssignStmt); ok {
				target := assign.LHS
				if indexed, ok := target.(*syntax.IndexExpr); ok {
					target = indexed.X
				}
				found = found || spell(target) == name
			}
			return true
		})
	}
	return found
}

// mayReturnNone reports whether statements return a value on some ways through them but not on all.
func mayReturnNone(stmts []syntax.Stmt) bool {
	valued, bare := false, false
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(n syntax.Node) bool {
			if r, ok := n.(*syntax.ReturnStmt); ok {
				valued, bare = valued || r.Result != nil, bare || r.Result == nil
			}
			return true
		})
	}
	return valued && (bare || !returns(stmts))
}

// returns reports whether every way through statements ends in a return.
func returns(stmts []syntax.Stmt) bool {
	return slices.ContainsFunc(stmts, func(stmt syntax.Stmt) bool {
		_, done := stmt.(*syntax.ReturnStmt)
		branch, ok := stmt.(*syntax.IfStmt)
		return done || ok && returns(branch.True) && returns(branch.False)
	})
}

// evaluated compiles a function's statements as one expression, for use where nothing may act.
func (s *scope) evaluated(stmts []syntax.Stmt) value {
	if len(stmts) == 0 {
		return noneValue
	}
	at, rest := s.pos(stmts[0]), stmts[1:]
	switch stmt := stmts[0].(type) {
	case *syntax.ReturnStmt:
		if stmt.Result == nil {
			return noneValue
		}
		return s.expr(stmt.Result)
	case *syntax.IfStmt:
		return s.choose(s.truth(s.expr(stmt.Cond)), s.evaluated(slices.Concat(stmt.True, rest)), s.evaluated(slices.Concat(stmt.False, rest)))
	case *syntax.BranchStmt:
		if stmt.Token == syntax.PASS {
			return s.evaluated(rest)
		}
	case *syntax.AssignStmt:
		if name, ok := stmt.LHS.(*syntax.Ident); ok && s.symbols[name.Name].what == "" {
			a := assignment{op: cmp.Or(augmented[stmt.Op], stmt.Op), value: s.expr(stmt.RHS)}
			return s.bind(name.Name, s.result(func() value { return s.expr(name) }, a)).evaluated(rest)
		}
	}
	refuse(at, fmt.Sprintf("this function is called in %s, so it may only set locals, test with `if` and return", s.where))
	return value{}
}

package kernel

// Captured names a local that Capture fills. Each item there is Width numbers.
type Captured struct {
	Local, Width int
	Shared       bool // one list serves every member
}

// Capture writes out the items of a set, as they are now. It replaces what the
// local held for all members, so only those that it ran for may read it.
type Capture struct {
	Captured
	Set   *Set
	Parts []Num // of an item
}

func (c *Capture) Run(x *Exec, sel []int32) {
	k := &x.locals.sets[c.Local]
	k.values = k.values[:0]
	if c.Shared {
		c.write(x, x.root(nobody, false))
	} else {
		x.each(sel, c, nil, false)
	}
}

func (c *Capture) do(x *Exec, f *Frame, _ int, _ *Turn) {
	k := &x.locals.sets[c.Local]
	end := int32(len(k.values) / c.Width)
	for i, n := range c.write(x, f) {
		k.from[f.self[i]], k.to[f.self[i]] = end, end+n
		end += n
	}
}

// write appends each lane's items, and returns how many each has.
func (c *Capture) write(x *Exec, f *Frame) []int32 {
	k, counts := &x.locals.sets[c.Local], filled(x.ints.take(f.N), 0)
	for ch := range c.Set.chunks(x, f, 0) {
		start := len(k.values)
		k.mayList(x, start+ch.N*c.Width, 8)
		k.values = append(k.values, make([]float64, ch.N*c.Width)...)
		for part, n := range c.Parts {
			for j, v := range x.eval(n, ch.Frame) {
				k.values[start+j*c.Width+part] = v
			}
		}
		tally(counts, ch, nil)
	}
	return counts
}

// extent returns where a member's items lie.
func (c Captured) extent(k *kept, member int32) (from, to int) {
	if c.Shared {
		return 0, len(k.values) / c.Width
	}
	return int(k.from[member]), int(k.to[member])
}

// open makes Captured a source, of the indexes of a member's items.
func (c Captured) open(x *Exec, f *Frame, at *cursor) {
	at.size = x.floats.take(f.N)
	for i, member := range f.self {
		from, to := c.extent(&x.locals.sets[c.Local], member)
		at.size[i] = float64(to - from)
	}
}

func (c Captured) fill(x *Exec, f *Frame, at *cursor) { at.countUp(x, f) }

// CapturedPart reads one number of the captured item at an index.
type CapturedPart struct {
	Captured
	Index Num
	Part  int
}

func (p *CapturedPart) Eval(x *Exec, f *Frame, out []float64) []float64 {
	k := &x.locals.sets[p.Local]
	for i, index := range p.Index.Eval(x, f, out) {
		from, _ := p.extent(k, f.self[i])
		out[i] = k.values[(from+int(index))*p.Width+p.Part]
	}
	return out
}

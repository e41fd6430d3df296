//go:build outside

package viewer

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments"
)

var screenshots = flag.String("screenshots", "", "a folder for a picture of each built-in model")

type browser struct {
	tb  testing.TB
	ctx context.Context
}

func newBrowser(tb testing.TB) browser {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(must(exec.LookPath("chromium"))), chromedp.UserDataDir(tb.TempDir()), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for name := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	tb.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // stop ends it regardless
		stop()
	})
	b := browser{tb, ctx}
	b.do(chromedp.EmulateViewport(1440, 900))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.tb.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.tb.Fatal(err)
	}
}

func (b browser) text(selector string) string {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(`(e => e?.matches('input') ? e.value : e?.innerText ?? '')(document.querySelector(%q))`, selector))))
}

func (b browser) await(selector, want string) {
	b.tb.Helper()
	for start := time.Now(); !strings.Contains(b.text(selector), want); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			b.tb.Fatalf("%s shows %q, want %q\n%s", selector, b.text(selector), want, b.text("#notices"))
		}
	}
}

func (b browser) open(address string) {
	b.do(chromedp.Navigate(address))
	b.await("#doing", "Paused")
}

func (b browser) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b browser) enter(selector, text string) {
	must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`(e => (e.focus(), e.select(), true))(document.querySelector(%q))`, selector))))
	b.do(chromedp.KeyEvent(text + "\r"))
}

func (b browser) choose(selector, value string) {
	must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event('change'))`, selector, value))))
}

func (b browser) photograph(name string) {
	time.Sleep(400 * time.Millisecond)
	must(0, os.WriteFile(filepath.Join(*screenshots, name+".png"), must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())), 0o666))
}

func TestOutsidePlayInspectEditSaveAndReload(t *testing.T) {
	b, subject := newBrowser(t), subjectOf(t, modelFile(t, pond))
	b.open(serve(t, subject))
	b.await("#summary", "<img src=x> pond")
	world := must(must(must(alife.Load(subject.File)).Compile(alife.Options{})).NewWorld(1))
	stepTo := func(tick int) string {
		for world.Tick() < tick {
			must(0, world.Step())
		}
		return world.Digest()
	}
	b.click("#step")
	b.await("#digest", stepTo(1))
	seventh := stepTo(7)
	b.click("#play")
	b.await("#doing", "Finished")
	b.await("#digest", stepTo(30))
	b.enter("#tick", "7")
	b.await("#digest", seventh)

	b.click("#canvas")
	b.await("#tree", "fish #")
	b.choose("#gain", "sick")
	b.await("#tree", "2 by sick: power - 1")
	b.enter("[name=power]", "9")
	b.await("#tree", "8 by sick")
	b.enter("[name=mana]", "12")
	b.click("#tab-charts")
	b.await("#charts", "entities12")
	b.click("#tab-editor")
	b.click("#create-inside")
	b.click("#canvas")
	b.await("#tree", "INSIDE")
	b.click("#remove")
	b.await("#tree", "no living entity")
	b.click("#tab-editor")
	b.click("#undo")
	b.await("#types", "2")
	b.click("#create")
	b.do(chromedp.MouseClickXY(400, 300))
	b.await("#types", "3")
	b.await("#tree", "fish #")
	b.click("#tab-editor")
	b.click("#save")
	b.await("#saved", "model-tick-7.checkpoint")
	_, fork, err := must(must(experiments.Fork(filepath.Join(subject.SaveIn, "model-tick-7.checkpoint"))).Plan()).World(0)
	b.await("#digest", must(fork, err).Digest())

	b.click("#tab-settings")
	b.enter("#param-fishes", "44")
	b.await("#types", "44")
	must(0, os.WriteFile(subject.File, []byte(strings.Replace(pond, "luck +=", "lucky +=", 1)), 0o666))
	b.await("#fault", "model.yaml:8")
	must(0, os.WriteFile(subject.File, []byte(strings.Replace(pond, "pond", "lake", 1)), 0o666))
	b.await("#summary", "lake")
	b.await("#types", "44")
}

// pointAt moves the mouse to a place in the window, and returns what the page says is there.
func (b browser) pointAt(x, y float64) string {
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, x+1, y), chromedp.MouseEvent(chromedp.MouseMoved, x, y))
	b.painted()
	return b.text("#pointer")
}

// painted waits for the page to draw, and returns the map's picture.
func (b browser) painted() string {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string](`import('./map.js').then(m => m.paint()).then(() => document.querySelector('#canvas').toDataURL())`, chromedp.EvalAwaitPromise)))
}

func TestOutsidePanZoomAndLayers(t *testing.T) {
	b := newBrowser(t)
	b.open(serve(t, subjectOf(t, modelFile(t, `world: {width: 41, height: 41, layers: 2}
ground: {mana: 1 + z}
types: {bird: {count: 1, place: [20.5, 20.5, 0]}, mole: {count: 1, place: [20.5, 20.5, 1]}}
`))))
	centre := must(chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](`(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector('#canvas').getBoundingClientRect())`)))
	x, y := centre[0], centre[1]
	expect := func(what string, x, y float64, want string) {
		t.Helper()
		if got := b.pointAt(x, y); !strings.Contains(got, want) {
			t.Fatalf("%s, the pointer is on %q, want %q", what, got, want)
		}
	}
	expect("at first", x, y, "bird #")
	whole, aside := b.painted(), b.pointAt(x+200, y)

	b.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft), chromedp.MouseEvent(chromedp.MouseMoved, x-100, y+50, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, x-100, y+50, chromedp.ButtonLeft))
	expect("after a drag", x-100, y+50, "bird #")
	expect("after a drag", x+100, y+50, aside)
	if b.painted() == whole {
		t.Error("a drag did not move the picture")
	}
	b.do(chromedp.KeyEvent("f"))
	if b.painted() != whole {
		t.Error("F did not bring the first picture back")
	}

	b.do(chromedp.KeyEvent("+"))
	expect("after +", x+300, y, aside)
	b.do(chromedp.KeyEvent("-"))
	expect("after -", x+200, y, aside)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, x+200, y, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -math.Ln2/0.002 }))
	expect("after scrolling to twice the size", x+200, y, aside)
	expect("after scrolling to twice the size", x-200, y, "bird #")

	b.click("#fit")
	b.choose("#layer", "1")
	for start := time.Now(); b.painted() == whole && time.Since(start) < 20*time.Second; {
	}
	expect("in the lower layer", x, y, "mole #")
	expect("in the lower layer", x, y, "cell (20, 20): 2")
}

func TestOutsideEveryBuiltInModelIsShown(t *testing.T) {
	b := newBrowser(t)
	for _, name := range alife.Builtins() {
		b.open(serve(t, subjectOf(t, name)))
		ticks := 5
		if *screenshots != "" {
			ticks = min(400, must(alife.Load(name)).Ticks()*6/10)
		}
		b.enter("#tick", fmt.Sprint(ticks))
		b.await("#scrub", fmt.Sprint(ticks))
		b.await("#doing", "Paused")
		if notice := b.text("#notices") + b.text("#legend .bad"); notice != "" {
			t.Errorf("%s: %s", name, notice)
		}
		if *screenshots != "" {
			b.photograph(name)
			b.click("#tab-entity")
			b.enter("#find-id", must(chromedp.Run(b.ctx, chromedp.Evaluate[string](`import('./state.js').then(m => String(m.state.frame.id[0]))`, chromedp.EvalAwaitPromise))))
			b.photograph(name + "-entity")
		}
	}
}

// BenchmarkPlaying100000 counts the frames that the page paints, each of a new tick.
func BenchmarkPlaying100000(b *testing.B) {
	page := newBrowser(b)
	page.open(serve(b, subjectOf(b, modelFile(b, `ticks: 100000
world: {width: 320, height: 320, edges: wrap}
ground: {mana: 4}
types: {grazer: {count: 100000, mana: 5}}
rules: [{for: grazer, do: "wander(); graze(1); drop(mana / 4)"}]
`))))
	page.choose("#colour", "mana")
	page.choose("#speed", "60")
	page.click("#play")
	const count = `new Promise(done => {
		const canvas = document.querySelector('#canvas').getContext('2d'), put = CanvasRenderingContext2D.prototype.putImageData;
		let frames = 0;
		canvas.putImageData = (...args) => (frames++, put.apply(canvas, args));
		setTimeout(() => done(frames / 4), 4000);
	})`
	for b.Loop() {
		b.ReportMetric(must(chromedp.Run(page.ctx, chromedp.Evaluate[float64](count, chromedp.EvalAwaitPromise))), "frames/s")
	}
}

"""From a slider's move to the new picture, in JupyterLab in Chromium.

The clock runs in the page: from the key press until the new picture is decoded and the browser
starts the frame that shows it.
"""

import statistics

from benchmarks.measure import heading, row
from tools.lab import LESSONS, start_lab

BENCH = """import mrf_lesson as ml
bench = ml.bench(source="notes", preset="gaussian-17")
bench"""

INTERACT = """import matplotlib.pyplot as plt
from ipywidgets import interact
noisy, model = bench.noisy, bench.model

@interact(beta=(0, 10, 0.05))
def peer(beta=2.55):
    plt.imshow(ml.icm(noisy, model.replace(beta=beta)).image, cmap="gray_r")
    plt.show()"""

# Moves a slider a notch, or a menu an entry, turning back at the ends. A move that changes
# nothing on the screen gives no time.
TIME_MOVES = """async (control, [screen, moves]) => {
    const pause = ms => new Promise(done => setTimeout(done, ms));
    const times = [];
    let direction = 1;
    for (let n = 0; n < moves; n++) {
        await pause(150 + 17 * Math.random());
        let watcher;
        const changed = new Promise(done => {
            watcher = new MutationObserver(records => {
                const added = records.flatMap(record => [...record.addedNodes]);
                const hasPicture = added.some(node => node.querySelector?.("img"));
                if (hasPicture || screen.matches(".mrf-screen")) done(true);
            });
            watcher.observe(screen, { childList: true, subtree: true });
        });
        const [now, low, high] = control.options
            ? [control.selectedIndex, 0, control.length - 1]
            : ["now", "min", "max"].map(name => +control.getAttribute(`aria-value${name}`));
        direction = now >= high ? -1 : now <= low ? 1 : direction;
        const started = performance.now();
        if (control.options) {
            control.selectedIndex += direction;
            control.dispatchEvent(new Event("change", { bubbles: true }));
        } else {
            const key = direction > 0 ? "ArrowRight" : "ArrowLeft";
            control.dispatchEvent(new KeyboardEvent("keydown", { key }));
        }
        if (await Promise.race([changed, pause(3000)])) {
            await Promise.all([...screen.querySelectorAll("img[src]")].map(img => img.decode()));
            await new Promise(requestAnimationFrame);
            times.push(performance.now() - started);
        }
        watcher.disconnect();
    }
    return times;
}"""

TIME_CLICKS = """async (button, [screen, gap]) => {
    const pause = ms => new Promise(done => setTimeout(done, ms));
    let lastClick, lastPicture, pictures = 0;
    const watcher = new MutationObserver(() => { lastPicture = performance.now(); pictures++ });
    watcher.observe(screen, { childList: true, subtree: true });
    for (let n = 0; n < 50; n++) {
        if (gap) await pause(gap);
        button.click();
        lastClick = performance.now();
    }
    await pause(5000);
    watcher.disconnect();
    return [lastPicture - lastClick, pictures];
}"""


def time_moves(control, screen, moves):
    screen.scroll_into_view_if_needed()
    return control.evaluate(TIME_MOVES, [screen.element_handle(), moves])


def figures(times):
    if not times:
        return "no change", ""
    return f"{statistics.median(times):.0f} ms", f"{max(times):.0f} ms"


def time_the_bench(lab):
    with lab.open([BENCH, INTERACT]) as notebook:
        notebook.run_all()
        find = notebook.page.locator
        find(".widget-interact img").wait_for()
        ours = find(".mrf-beta [role=slider]"), find(".mrf-result")
        peer = find(".widget-interact [role=slider]"), find(".widget-interact")
        our_times, peer_times = [], []
        for _ in range(4):  # they take turns, so that noise hits both alike
            our_times += time_moves(*ours, 10)
            peer_times += time_moves(*peer, 10)
        heading("β moves: ICM to convergence, 400×300, 17×17 Gaussian", "", "median", "slowest")
        row("the bench", *figures(our_times))
        row("`interact` with a matplotlib figure", *figures(peer_times))
        print(f"\nRatio: {statistics.median(peer_times) / statistics.median(our_times):.1f}×")

        heading("Fifty clicks on New noise", "apart", "last click to last picture", "pictures")
        ours[1].scroll_into_view_if_needed()
        for gap in (50, 10, 0):
            button = find("button:text-is('New noise')")
            lag, pictures = button.evaluate(TIME_CLICKS, [ours[1].element_handle(), gap])
            row(f"{gap} ms", f"{lag:.0f} ms", str(pictures))
        assert notebook.python("print(bench.state.settings.seed)") == "150", "a click was lost"


def time_the_lessons(lab):
    heading("The lessons' slider views", "lesson", "view", "control", "median", "slowest")
    for lesson in LESSONS:
        with lab.open(lesson) as notebook:
            notebook.run_all()
            for n, view in enumerate(notebook.page.locator(":has(> .mrf-controls)").all(), 1):
                for control in view.locator(".mrf-controls > *").all():
                    handle = control.locator("[role=slider], select")
                    times = time_moves(handle, view.locator(".mrf-screen"), 9)
                    label = control.locator(".widget-label").text_content()
                    row(lesson.stem, str(n), label, *figures(times))


def main():
    with start_lab(render_all=False) as lab:
        time_the_bench(lab)
        time_the_lessons(lab)

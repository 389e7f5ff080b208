# %% [markdown]
# # 14 · Your own scan
#
# So far we have spoiled every page ourselves, with noise whose law we knew. A real page arrives
# like this simulated phone photo. It is written in pencil, and a shadow lies across it. The camera
# has added fine noise, or *grain*, and the writing on the back can be seen through the paper, which
# is called *show-through*. Can a random field find the pencil, and nothing else?

# %%
import numpy as np

import mrf_lesson as ml

snapshot = ml.load_grey(ml.example_photo("pencil"))  # brightness, from 0 (black) to 1 (white)
real_ink = ml.example("notes")
ml.show(ml.panel.photo(snapshot, "the photo"), {"the writing on the front": real_ink})

# %% [markdown]
# In about 45 minutes you will be able to
#
# - build a random field whose evidence and links both come from a photo;
# - say what makes it a conditional random field, and score it fairly;
# - turn a photo of your own into a clean page, and save it.
#
# You need lesson 2's energy, lesson 7's evidence, and the graph cut of [lesson 8](08_exact_answers.ipynb). The
# sections marked *optional*, at the end, take about 25 minutes more.
#
# ## Divide out the light
#
# The obvious rule is that a pixel is ink if it is darker than some level. No level works here,
# because the paper in the shadow is darker than the pencil in the light.
#
# A pixel's brightness is the light that falls on it, times the share that it reflects. So we
# estimate how the page would look with no writing, and divide by that. Replace each pixel by the
# brightest in a window around it, which paints over every stroke thinner than the window. That also
# eats into the shadow. So then take the darkest in the same window, which puts the shadow's edge
# back. The pair of steps is called a **closing**.

# %% tags=["live"]
# The page as it would look with no writing on it
from scipy.ndimage import gaussian_filter, maximum_filter, minimum_filter


def bare_paper(grey, window=21):
    smooth = gaussian_filter(grey, 1)  # or the brightest pixel would be a speck of grain
    return minimum_filter(maximum_filter(smooth, window), window)


# %%
evened = snapshot / bare_paper(snapshot)
ml.show(
    ml.panel.photo(bare_paper(snapshot), "bare paper"),
    ml.panel.photo(evened, "evened: photo ÷ bare paper"),
    {"ink where the photo < 0.55": ml.threshold(0.55 - snapshot)},
    {"ink where evened < 0.75": ml.threshold(0.75 - evened)},
    columns=2,
)

# %% [markdown]
# The shadow has gone. Paper is now about 1 everywhere, and pencil about 0.7. But the darkest of the
# show-through is as dark as the faintest pencil, so a threshold still confuses the two.

# %% [markdown] tags=["task"]
# ### Exercise 14.1 · Find two bugs
#
# Most image libraries give `uint8` brightness, from 0 (black) to 255 (white). This should return +1
# for ink, which is darker than `level`, and −1 for paper. It has two faults.


# %% tags=["exercise"]
def to_page(grey, level):
    return 2 * (grey >= level).astype(np.uint8) - 1


ml.check("to plus and minus one", to_page)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Print the result for `np.array([[10, 250]], np.uint8)` and a level of 128.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The test picked out the paper. And an unsigned type has no −1, so the subtraction wraps round to
# 255.
#
# ```python
# def to_page(grey, level):
#     return np.where(grey < level, 1, -1)
# ```
#
# </details>

# %% [markdown]
# ## A fairer score
#
# The error rate flatters any page that is mostly paper, so scans are scored on the ink alone.
# **Precision** is the share of the ink we found that is real. **Recall** is the share of the real
# ink that we found. Their harmonic mean, the **F1 score**, is near 1 only when both are:
#
# $$F_1 = \frac{2 \times \text{precision} \times \text{recall}}{\text{precision} + \text{recall}}.$$
#
# Here we borrow it from SciPy, whose `dice` is $1 - F_1$.

# %%
from scipy.spatial.distance import dice


def f1_score(page, truth=real_ink):
    return 1 - dice(page.ravel() > 0, truth.ravel() > 0)


def scored(name, page):
    return {f"{name}: F1 = {f1_score(page):.2f}": page}


# %%
blank = np.full(real_ink.shape, -1)
for label, guess in {"blank": blank, "threshold": ml.threshold(0.75 - evened)}.items():
    print(f"{label}: {ml.error_rate(guess, real_ink):.0%} wrong, F1 = {f1_score(guess):.2f}")

# %% [markdown] tags=["task"]
# ### Exercise 14.2 · Ink F1
#
# Write $F_1$ for two ±1 pages. You may assume that they have some ink in common. Work from the
# definition above, by counting pixels.


# %% tags=["exercise"]
def ink_f1(found, truth):
    raise NotImplementedError


ml.check("ink F1", ink_f1)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Count the pixels that are ink in both pages. Precision and recall divide that count by different
# totals.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Both shares have the same numerator, the ink that the pages have in common.
#
# ```python
# def ink_f1(found, truth):
#     both = np.sum((found > 0) & (truth > 0))
#     precision, recall = both / np.sum(found > 0), both / np.sum(truth > 0)
#     return 2 * precision * recall / (precision + recall)
# ```
#
# </details>

# %% [markdown]
# ## Evidence from the photo
#
# Write $g_i$ for the evened brightness of pixel $i$. Our solvers want evidence that is positive on
# ink and about $-1$ on paper, so we rescale it: $y_i = (0.8 - g_i) / 0.2$. A pixel near the level
# 0.8 has almost no opinion, and leaves the decision to its neighbours. That level is more generous
# than our threshold of 0.75. It lets in nearly all the pencil, and we rely on the links to remove
# the show-through that comes with it.
#
# `ml.Ising.from_links` takes a weight for every link: one array for the links across the page, and
# one for the links down it. With all of them 1, it is the plus kernel that we know.


# %% tags=["live"]
# Evidence from brightness, and one cut
def cut_page(g, links, beta, level=0.8):
    y = (level - g) / 0.2
    return ml.graph_cut(y, ml.Ising.from_links(*links, beta=beta)).image


def equal_links(g):
    return np.ones_like(g[:, 1:]), np.ones_like(g[1:])


# %% [markdown]
# > **Predict.** As β rises, the cut drops the marks that have the least evidence for the length of
# > their outline. Is there a β that drops all the show-through and keeps all the pencil?

# %%
BETAS = [0, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4]


@ml.sliders(beta=BETAS)
def with_equal_links(beta=0):
    page = cut_page(evened, equal_links(evened), beta)
    return scored(f"β = {beta}", page), ml.panel.errors(page, real_ink)


# %% [markdown]
# There is none. Equal links charge the same for every step of outline, and a thin pencil stroke has
# a lot of outline. The letters begin to vanish before the last of the show-through does.

# %%
ml.show(*[scored(f"β = {b}", cut_page(evened, equal_links(evened), b)) for b in (0.2, 0.4, 0.8)])

# %% [markdown]
# ## Links from the photo
#
# Yet you can tell the two apart at a glance. The pencil has sharp edges, and the paper has blurred
# whatever shows through it. In this detail, a blurred w of show-through stands to the left of
# one stroke of pencil.

# %%
ml.show(
    ml.panel.photo(evened[164:189, :36], "a detail"),
    ml.panel.curves(evened[188, :36], "pixels along its bottom row", "evened brightness"),
)

# %% [markdown]
# The dips at 9 and 19 are show-through, and the dip at 28 is pencil. They differ little in depth,
# but the pencil's sides are much steeper.
#
# A real outline runs where the brightness jumps. So let it be cheap there, by giving the link
# between neighbours $i$ and $j$ the weight
#
# $$w_{ij} = \exp\left(-\frac{(g_i - g_j)^2}{2 s^2}\right).$$
#
# These are called **contrast-sensitive** links. The scale $s$ says how large a step counts as a
# jump. With $s = 0.05$, a step of 0.15 at the pencil's edge gives $w = 0.01$, and a step of 0.05 on
# the slope of the show-through gives $w = 0.61$. To see the links, we draw each pixel's link to the
# right or its link down, whichever is weaker.


# %% tags=["live"]
# Links that are strong between like pixels, and weak across a jump
def contrast_links(g, s=0.05):
    steps = g[:, 1:] - g[:, :-1], g[1:] - g[:-1]
    return [np.exp(-(step**2) / (2 * s**2)) for step in steps]


# %%
photo_links = contrast_links(evened)
weaker = np.minimum(photo_links[0][:-1], photo_links[1][:, :-1])
ml.show(
    ml.panel.photo(evened[66:120, 20:95], "one word"),
    ml.panel.photo(weaker[66:120, 20:95], "each pixel's weaker link: 0 is black"),
)

# %% [markdown]
# > **Predict.** With equal links, β = 3.2 wipes the page blank, as the slider above will show you.
# > What will it do with these? At β = 0 the links count for nothing, so we start from the same page.


# %%
@ml.sliders(beta=BETAS)
def with_contrast_links(beta=0):
    page = cut_page(evened, photo_links, beta)
    return scored(f"β = {beta}", page), ml.panel.errors(page, real_ink)


# %% [markdown]
# At β = 3.2 the cut leaves the writing, and almost nothing else. Each pencil stroke is ringed by
# weak links, like the perforations round a stamp, so its outline is cheap. Grain weakens other
# links too, but an outline round the show-through must still sever many strong ones. Cheap is not
# free, though: by β = 50 most of the pencil has gone. At every β the cut finds the exact minimum,
# because no weight is negative.

# %%
ml.show(*[scored(f"β = {b}", cut_page(evened, photo_links, b)) for b in (0.2, 0.8, 3.2)])

# %% [markdown]
# ## A conditional random field
#
# We have changed more than some weights. In lesson 2 the links belonged to the prior, which knew
# nothing of the data, and Bayes' rule joined that to a likelihood. These links depend on the photo,
# so they cannot be part of a prior. We have written down the posterior directly:
#
# $$P(x \mid \text{photo}) = \frac{e^{-E(x)}}{Z},$$
#
# $$E(x) = -\beta \sum_{\text{links } ij} w_{ij}\, x_i x_j - \sum_i y_i\, x_i.$$
#
# The energy has lesson 2's form, with η = 1 and $h = 0$. But every $w_{ij}$ and $y_i$ is computed
# from the photo, and so each photo has its own $Z$.
#
# This is a **conditional random field**, or CRF. For each fixed photo it is a Markov random field
# over $x$, so ICM, mean field and the rest still apply. Any of its terms may look at any part of
# the photo, as our $y_i$ looks at a whole window through the closing. And we never had to give a
# probability for a shadow. The price is that the model says nothing about photos: it cannot
# generate one, or say that one is unlikely.

# %% [markdown] tags=["task"]
# ### Exercise 14.3 · Links from a colour picture
#
# Red ink and green paper can be equally bright. So measure the step between two pixels by the
# squared distance between their colours, $d^2 = \Delta R^2 + \Delta G^2 + \Delta B^2$. `picture`
# is a `uint8` array of shape (rows, columns, 3), and `s` is on the same scale of 0 to 255. Return
# the weights $\exp(-d^2 / (2s^2))$ of the links *down*, which join each pixel to the one below.


# %% tags=["exercise"]
def links_down(picture, s):
    raise NotImplementedError


ml.check("links from a picture", links_down)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The result has one row fewer than the picture, and no third axis. Remember what `uint8` did in
# Exercise 14.1.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Convert before subtracting, since `uint8` can hold neither a negative step nor a large square.
# Then sum the squares over the three colours.
#
# ```python
# def links_down(picture, s):
#     colours = picture.astype(float)
#     squared = ((colours[1:] - colours[:-1]) ** 2).sum(axis=2)
#     return np.exp(-squared / (2 * s**2))
# ```
#
# </details>

# %% [markdown]
# ## Your own photo
#
# Photograph some writing, and drag the file into JupyterLab's file list. Put its name, in quotes,
# in place of `ml.example_photo()` below, which is another simulated photo. This cell cleans it with
# the field that we built.

# %%
my_photo = ml.example_photo()  # or "my photo.jpg"

my_grey = ml.load_grey(my_photo)
skip = 1 + max(my_grey.shape) // 1300  # reduce a large photo, so that its strokes fit the window
reduced = my_grey[::skip, ::skip]
my_evened = reduced / bare_paper(reduced).clip(0.01)  # never divide by 0
by_hand = cut_page(my_evened, contrast_links(my_evened), beta=0.8)

# %% [markdown]
# The package has a CRF too, `ml.binarise`, which works at full size. Its rules for the evidence and
# the links were learned from examples. A picture that is already black and white comes through it
# with all its specks, so we pass the page on to `ml.denoise` (lesson 13), which removes them. It
# leaves a page alone if it finds no noise.

# %%
my_result = ml.denoise(ml.binarise(my_grey))
ml.show(ml.panel.photo(my_grey, "the photo"), {"our field": by_hand, "the package": my_result})
print("After binarise,", my_result)

# %% [markdown]
# Check both against your photo, because they fail in different ways. Ours hollows out any mark that
# is broader than the window, since the closing takes it for a shadow. It also loses writing that is
# paler than the level, which you can raise with `level=0.9` in `cut_page`. The package can keep
# strong show-through, or take a dark stain for ink. Save whichever is better.

# %%
# To save it, remove the # from the next line. For our field's page, put by_hand for my_result.
# ml.save_image(my_result, "cleaned.png")

# %% [markdown]
# `ml.save_image` never replaces a file unless you add `overwrite=True`. For light writing on a dark
# ground, add `invert=True` to `ml.load_grey`. Outside this lesson, `ml.load_image` is
# `ml.load_grey` and `ml.binarise` in one call. In a terminal, `mrf-lesson denoise IN OUT` loads,
# cleans and saves.
#
# That is the end of the main lesson. You can go straight to
# [What you have learned](#What-you-have-learned).
#
# ## What the links add (optional)
#
# Our sliders held the level at 0.8, which may suit one kind of link better than another. To be
# fair, each method should have its own best level and β. We choose those on the first line of
# writing, and score them on the other four. The window and $s$ stay as they were.

# %%
strips = [slice(top, top + 51) for top in (24, 75, 126, 177, 228)]  # the rows of each line


def strip_score(strip, make_links, beta, level):
    g = evened[strip]
    return f1_score(cut_page(g, make_links(g), beta, level), real_ink[strip])


# %%
def held_out(make_links, betas):
    settings = [(beta, level) for beta in betas for level in (0.7, 0.725, 0.75, 0.775, 0.8, 0.825)]
    on_first_line = [strip_score(strips[0], make_links, beta, level) for beta, level in settings]
    beta, level = settings[np.argmax(on_first_line)]
    return [f"{beta}, {level}", *[strip_score(s, make_links, beta, level) for s in strips[1:]]]


# %%
contest = [
    ["no links", *held_out(equal_links, [0])],
    ["equal links", *held_out(equal_links, BETAS)],
    ["contrast-sensitive links", *held_out(contrast_links, BETAS)],
]
ml.table(["method", "β, level", "F1 on line 2", "line 3", "line 4", "line 5"], contest)

# %% [markdown]
# The order is the same on every line. On average, equal links add 0.03 to F1, and making them
# contrast-sensitive adds another 0.06. But these are four lines of one photo, in which what we want
# is sharper than what we do not. Blur it by two pixels, as a bad focus would, and all three methods
# score about 0.7.

# %% [markdown]
# ## Inpainting (optional)
#
# Now scratch the photo. The scratch is dark and has sharp edges, so our model takes it for a
# perfectly good stroke. The model cannot *find* such damage, but we can tell it where the damage
# is. Set the evidence there to 0, which means "no opinion", and give the links that touch it their
# full weight. The neighbours then decide. This is called **inpainting**.


# %% tags=["live"]
# Forget what the photo says inside a hole
def inpaint(g, hole, beta=1.6):
    across, down = contrast_links(g)
    across[hole[:, 1:] | hole[:, :-1]] = 1
    down[hole[1:] | hole[:-1]] = 1
    return cut_page(np.where(hole, 0.8, g), (across, down), beta)  # 0.8 gives y = 0


# %%
close_up = evened[60:135, 20:170]


def scratch_and_mend(thickness):
    hole = np.zeros(close_up.shape, bool)
    hole[37 : 37 + thickness] = True
    g = np.where(hole, 0.4, close_up)
    scratched = ml.panel.photo(g, f"a scratch {thickness} thick")
    return scratched, {
        "the cut": cut_page(g, contrast_links(g), 1.6),
        "inpainted": inpaint(g, hole),
    }


# %% [markdown]
# > **Predict.** The strokes are about 4 pixels wide. How thick a scratch can they bridge?


# %%
@ml.sliders(thickness=range(1, 11))
def mending(thickness=1):
    return scratch_and_mend(thickness)


# %% [markdown]
# A lone stroke bridges only a scratch that is thinner than itself. Take an upright stroke of width
# 4 and a hole of thickness $t$. To bridge the hole, the outline runs down both sides, and severs
# $2t$ links. To stop short, it runs across both ends, and severs $2 \times 4$. The cut takes the
# cheaper.
#
# Strokes that stand close together can save outline by merging. So mending the thin scratch joins
# the h to the o, and the thick one turns the w into a blot. A reader could do better, but a model
# of neighbouring pixels knows nothing of letters.

# %%
ml.show(*scratch_and_mend(2), *scratch_and_mend(7), columns=3)

# %% [markdown]
# ## What `ml.binarise` does (optional)
#
# We chose our window, level, $s$ and β by looking at one photo. `ml.binarise` has the same energy,
# but it *learned* how to compute $y_i$ and $w_{ij}$.
#
# It also has one more kind of evidence. The **Laplacian** says how much brighter a pixel's four
# neighbours are than the pixel itself. With $b$ for brightness,
#
# $$L_i = \sum_{j \text{ next to } i} (b_j - b_i).$$
#
# It is 0 on even paper or a steady slope, and positive on the dark side of an edge. Add it up over
# a patch, and each link inside appears twice, with opposite signs. Only the steps across the
# patch's rim are left. So as evidence it favours dark patches with sharp rims, such as pencil
# strokes.
#
# 1. **Check.** A picture with only two tones is returned pixel for pixel. One that is plainly light
#    writing on a dark ground is turned into its negative.
# 2. **Measure.** Each pixel is described by 48 numbers, such as how much darker it is than the bare
#    paper, how steep the nearest edge is, and how grainy the photo is.
# 3. **Weigh.** A small neural network, which is a formula with about 8,000 adjustable weights, turns
#    those into three numbers. The *vote* says how much the pixel looks like ink. The *trust* says how
#    far to believe its Laplacian, and the evidence is vote + trust × Laplacian. The *grip* is the
#    weight of its links to brighter neighbours. It is weak on the last pixel of a stroke.
# 4. **Cut.** One graph cut gives the page. A large photo is cut in overlapping tiles, to save memory.
#
# `ml.ink_field` stops after step 3, so we can look at its field and make the cut ourselves.

# %%
learned_y, learned_model = ml.ink_field(snapshot)
learned_page = ml.graph_cut(learned_y, learned_model).image
learned_weaker = np.minimum(learned_model.across[:-1], learned_model.down[:, :-1])
print("The same as ml.binarise:", np.array_equal(learned_page, ml.binarise(snapshot)))

# %%
ml.show(
    ml.panel.values(learned_y[66:120, 20:95], "the evidence", limit=10),
    ml.panel.photo(learned_weaker[66:120, 20:95] / 10, "each pixel's weaker link: 0 is black"),
    scored("the sign of the evidence", ml.threshold(learned_y)),
    scored("the cut", learned_page),
    columns=2,
)

# %% [markdown]
# The learned links ring the strokes, as ours did. The evidence is speckled, since the Laplacian
# magnifies grain. But that cancels inside a patch, once the links hold the patch together. The cut
# scores 0.90, and keeps the darkest of the show-through. Our own field scored 0.96, but we tuned it
# on this very photo, and this one has to serve for any.
#
# The weights were fitted to thousands of made-up pictures, and to 26 real damaged pages whose ink
# had been marked for the DIBCO scanning contests. There were two stages, and each was scored on 14
# other real pages. In the first, each vote learned to predict its own pixel. Those votes, with no
# Laplacian and no links, have a mean F1 of 0.929. In the second, all the weights were adjusted to
# make the *cut* come out right, and the whole field has 0.953. So on those pages, a good classifier
# of single pixels gets most of the way. The field closes about a third of the gap from there to 1.
#
# Neither those 14 pages nor this lesson's photos were fitted. But they were in view while the
# method was designed, so expect less on yours.
#
# ## Your photo on the bench (optional)
#
# To try the other solvers on your writing, run `ml.bench(my_photo)` in a new cell. That is the
# bench of [lesson 6](06_ablations.ipynb), and it works on a copy reduced to fit 400×300. Shrinking
# thins the strokes until a prior takes them for noise, so give it a photo of just a word or two.

# %% [markdown] tags=["task"]
# ### Exercise 14.4 · How wide is the stroke?
#
# A pen draws a line 0.5 mm wide. You scan the page at 300 pixels to the inch (25.4 mm), and shrink
# it to a quarter of its width. How many pixels wide is the line now? Give one decimal.

# %% tags=["exercise"]
answer = ...

ml.check("stroke width", answer)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Go from millimetres to inches, then to pixels, then shrink.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# It is about 6 pixels in the scan, and about 1.5 after shrinking.
#
# ```python
# answer = 0.5 / 25.4 * 300 / 4
# ```
#
# </details>

# %% [markdown]
# ## Written problems
#
# These are for afterwards, with pencil and paper.

# %% [markdown] tags=["problem"]
# ### Problem 14.A · Which marks survive?
#
# (a) Start from blank paper, and turn a set $S$ of pixels to ink. Show that the energy of this
# lesson falls exactly when $\sum_{i \in S} y_i > \beta \sum w_{ij}$, where the second sum is over
# the links that leave $S$.
#
# (b) Two stripes run from the top of a page to the bottom. One is pencil: 4 pixels wide, with
# $y_i = 0.5$, and links of 0.01 along its sides. The other is show-through: 6 pixels wide, with
# $y_i = 0.5$, and links of 0.6. For which β is the first worth inking whole, and the second not?
# What if every link is 1?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# (a) Each $x_i$ in $S$ goes from $-1$ to $+1$, so the evidence term changes by $-2\sum_S y_i$.
#
# A link with both ends in $S$, or neither, keeps $x_i x_j = 1$.
#
# A link that leaves $S$ goes from $x_i x_j = 1$ to $-1$, which adds $2\beta w_{ij}$.
#
# So $\Delta E = 2\beta \sum w_{ij} - 2\sum_S y_i$, which is negative exactly as claimed.
#
# (b) Each row of a stripe has two links that leave it.
#
# The pencil is worth inking if $4 \times 0.5 > 2 \times 0.01\,\beta$, that is, if $\beta < 100$.
#
# The show-through is worth inking if $6 \times 0.5 > 2 \times 0.6\,\beta$, or $\beta < 2.5$.
#
# So any β between 2.5 and 100 will do.
#
# With links of 1, the pencil needs $\beta < 1$ and the show-through $\beta < 1.5$. The pencil goes
# first, and no β will do.
#
# </details>

# %% [markdown] tags=["problem"]
# ### Problem 14.B · Beyond lesson 2's model
#
# Take a page of two pixels. Given their brightnesses $g = (g_1, g_2)$, measure how
# strongly they are tied by
#
# $$R = \frac{P(+,+ \mid g)\; P(-,- \mid g)}{P(+,- \mid g)\; P(-,+ \mid g)}.$$
#
# Find $R$ for our CRF. Then show that no prior $P(x_1, x_2)$, with a likelihood of lesson 2's form
# $P(g_1 \mid x_1)\,P(g_2 \mid x_2)$, has the same posterior for every photo when $\beta > 0$.

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# In the CRF, $P(x_1, x_2 \mid g) = \exp(\beta w x_1 x_2 + y_1 x_1 + y_2 x_2) / Z$.
#
# $Z$ appears twice above the line and twice below, and cancels.
#
# Each pixel takes each colour once above the line and once below, so the $y$ terms cancel too.
#
# That leaves $R = e^{2\beta w} / e^{-2\beta w} = e^{4\beta w}$, and $w$ changes with the photo.
#
# By Bayes' rule the other posterior is $P(x_1, x_2)\,P(g_1 \mid x_1)\,P(g_2 \mid x_2) / P(g)$.
#
# $P(g)$ and the likelihoods cancel in $R$, for the same two reasons.
#
# Only the prior is left, so this $R$ is the same for every photo. The two models cannot agree.
#
# Bayes' rule has not failed. To match the CRF, a likelihood would have to tie $g_1$ to $g_2$ even
# when $x$ is known. The CRF spares us from writing one.
#
# </details>

# %% [markdown]
# ## What you have learned
#
# A conditional random field models the page given the photo, and so its evidence and its links may
# both be computed from the photo. Dividing out the light gives good evidence. Contrast-sensitive
# links make an outline cheap where the photo has an edge, and one cut then finds the best page.
# F1 scores the result on the ink alone. The optional part filled in a scratch, where evidence of 0
# lets the neighbours decide.
#
# **Read on.** Murphy, *Machine Learning: A Probabilistic Perspective*, section 19.6, covers
# conditional random fields and how to train them. The Laplacian as evidence is from Howe, "A
# Laplacian energy for document binarization" (2011).
#
# Little of this was about ink. Could the same cut lift a person out of a photo? And what if a pixel
# has many labels to choose from, and not two? [Lesson 15](15_many_labels.ipynb) does both.

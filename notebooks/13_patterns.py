# %% [markdown]
# # 13 · Patterns
#
# A prior is a belief about what clean pages look like, and sampling lets us see that belief. Here
# is our word, beside what two Ising priors make of coin tosses, in 60 Gibbs sweeps with no data.

# %%
import numpy as np

import mrf_lesson as ml

clean_word, other_word = ml.example("bayes"), ml.example("markov")
noisy_word = ml.flip_noise(clean_word, 0.2, seed=0)
isings = {f"Ising, β = {b}": ml.Ising(ml.kernels.plus(), beta=b, eta=0) for b in (0.4, 0.6)}
coins = ml.flip_noise(clean_word, 0.5)
drawn = {name: ml.gibbs(coins, m, 60, burn_in=59).image for name, m in isings.items()}
ml.show({"a real page": clean_word}, drawn)

# %% [markdown]
# The Ising prior makes blobs. It knows that edges cost something, but nothing about the edges that
# a pen makes. Could a prior learn what a stroke is? In about 45 minutes, without the parts marked
# optional, you will be able to
#
# - write a higher-order prior as a table, and learn the table from a clean page;
# - tie its weights together, and say why that helps;
# - sample a prior, to see what it has learned.
#
# An optional second sitting, of about 30 minutes, explains how `ml.denoise` cleans a page when it
# is told nothing. You need Gibbs sampling from [lesson 9](09_sampling.ipynb), moment matching from
# [lesson 11](11_learning.ipynb), and higher-order cliques from [lesson 12](12_triples.ipynb).
#
# ## A table over patterns
#
# Lesson 12 guessed a formula for a clique of three. This time we guess no formula. Take every 4×4
# window of the page as a clique. Its 16 pixels show one of $2^{16} = 65{,}536$ **patterns**, and we
# keep a table with an energy for each. Any function of those 16 pixels can be written that way.
#
# A window four pixels wide cannot see across our word's strokes. So beside this *tight* window we
# add a *spread* one, with a table of its own. It also has 16 pixels, but takes every third row and
# column, and so spans 10×10. Here is one of each, on the stem of the B. The pixels that a window
# does not read are greyed.

# %%
stem, pictures = clean_word[34:44, 8:18], {}
for name, reads in {"tight": np.s_[:4, :4], "spread": np.s_[::3, ::3]}.items():
    greyed = 0.25 * stem
    greyed[reads] = stem[reads]
    pictures |= {f"a {name} window": greyed, f"its pattern ({name})": stem[reads]}
ml.show({"the stem": stem}, pictures, columns=5)

# %% [markdown]
# To look a pattern up, we give it a number, by reading its pixels as binary digits.

# %% [markdown] tags=["task"]
# ### Exercise 13.1 · Find the bug in the pattern number
#
# Read a ±1 window of any size in reading order. Its pixels are worth 1, 2, 4, 8 and so on if they
# are ink, and nothing if they are paper. So ink, paper, ink is pattern 5. Mend this.


# %% tags=["exercise"]
def pattern_number(window):
    powers = 2 ** np.arange(window.size)
    return np.sum(window.ravel() * powers)


ml.check("pattern number", pattern_number)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# What does a paper pixel add?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Binary digits are 0 and 1. Paper was subtracting its power of two.
#
# ```python
# def pattern_number(window):
#     powers = 2 ** np.arange(window.size)
#     return np.sum((window.ravel() > 0) * powers)
# ```
#
# </details>

# %% [markdown]
# Now slide both kinds of window over the page, with blank paper beyond its edge, and count the
# patterns. Below are the twelve commonest tight ones in our word.


# %% tags=["live"]
# How many windows show each pattern: one row for tight windows, and one for spread ones
def tally(x):
    squares = np.lib.stride_tricks.sliding_window_view(np.pad(x > 0, 9), (10, 10))
    kinds = squares[..., :4, :4], squares[..., ::3, ::3]
    codes = [kind.reshape(-1, 16) @ 2 ** np.arange(16) for kind in kinds]
    return np.array([np.bincount(row, minlength=2**16) for row in codes])


# %%
all_patterns = ml.denoising.pattern_picture(np.arange(2**16))
tight = tally(clean_word)[0]
commonest = np.argsort(-tight, kind="stable")[:12]
ml.show({f"no. {k}\n{tight[k]} times": all_patterns[k] for k in commonest}, columns=6)
print("patterns seen in the clean word:", np.count_nonzero(tight))
print("patterns seen in the noisy word:", np.count_nonzero(tally(noisy_word)[0]))

# %% [markdown]
# Blank paper and solid ink lead. Then come windows that a slanting edge just clips at one corner,
# and then upright edges. Writing uses very few of the patterns, and noise uses many more. So a
# table can make writing cheap and noise dear.
#
# Let $k$ run over all 2 × 65,536 entries of the two tables. Write $\theta_k$ for an entry's energy,
# and $n_k(x)$ for its count in the tally. Each window pays its entry, so
#
# $$E(x, y) = \sum_k \theta_k\, n_k(x) - \eta \sum_i x_i y_i.$$
#
# This is still a Markov random field. A pixel lies in 16 windows of each kind, once in each of the
# 16 positions, and a flip changes only those 32. So its local field is quick to find. As ever, that
# is half the energy that the pixel saves by being ink:
#
# $$f_i = \tfrac{1}{2}\big(E_{\text{with } i \text{ paper}} - E_{\text{with } i \text{ ink}}\big).$$
#
# Lesson 9's sampler needs nothing else: make the pixel ink with probability $1 / (1 + e^{-2 f_i})$.
# The package's `chain` does so. It takes the product $\eta y$, called `evidence`, and a prior.
# Each call of `next` then makes one sweep, and returns the page and its local fields.


# %%
def sample_after(sweeps, evidence, prior, seed=0, start=None):
    run = ml.denoising.chain(evidence, prior, seed, start)
    for _ in range(sweeps):
        x, _fields = next(run)
    return x


# %% [markdown]
# ## Learning the tables
#
# Lesson 11's maximum likelihood made a clean page $x$ probable under the prior. That needs samples
# of the prior alone, and we shall see that its chain mixes very slowly. So we train the tables for
# the job that they will do. Spoil $x$ to get $y$, and make $x$ probable *given* $y$. This is the
# **conditional likelihood**. Its slope comes as in lesson 11, with $-n_k$ as the features,
# since $\partial E / \partial \theta_k = n_k$.
#
# $$\begin{aligned}
# \ln P(x \mid y) &= -E(x, y) - \ln Z && \text{where } Z = \textstyle\sum_{x'} e^{-E(x', y)} \\
# \frac{\partial \ln P(x \mid y)}{\partial \theta_k} &= -n_k(x) - \frac{1}{Z} \frac{\partial Z}{\partial \theta_k} && \text{the slope of a logarithm} \\
# &= -n_k(x) + \sum_{x'} n_k(x')\, \frac{e^{-E(x', y)}}{Z} && \text{each term of } Z \text{ in turn} \\
# &= \langle n_k \rangle - n_k(x) && \text{the fraction is } P(x' \mid y).
# \end{aligned}$$
#
# Here $\langle n_k \rangle$ is the average count under the posterior, and one Gibbs sample gives a
# rough estimate of it. So clean the spoiled page, and compare the sample with the truth. *If the
# sample has too many of a pattern, raise its energy. If it has too few, lower it.*
#
# The entries need not all be learned separately. We may sort a table's patterns into groups, and
# give each group one weight, which is the energy of all its members. This is **parameter tying**.
# A weight acts on all the patterns of its group, so its slope is the sum of theirs.

# %% [markdown] tags=["task"]
# ### Exercise 13.2 · One step for a group
#
# A group has three patterns, and a weight of 0.20. The clean page shows them 40, 25 and 10 times,
# and the sample shows them 30, 45 and 6 times. Climb the conditional likelihood, by a step of 0.01
# times the slope. What is the new weight? Give two decimals.

# %% tags=["exercise"]
answer = ...

ml.check("step for a group", answer)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Taking the group as a whole, does the sample have too many or too few?
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The slope is $-10 + 20 - 4 = 6$, so the weight rises to 0.26. All three patterns get dearer,
# though the sample was short of two of them. That is the price of tying.
#
# ```python
# answer = 0.20 + 0.01 * ((30 - 40) + (45 - 25) + (6 - 10))
# ```
#
# </details>

# %% [markdown]
# We shall try a drastic tying, in two stages. First, ignore a pattern's last row and column. That
# leaves a 3×3 corner, and 512 groups. Any corner would do, since the window slides everywhere.
# Second, a stroke may run any way, so put a corner's turned and mirrored copies in one group. Here
# are the eight copies of one corner, with the ignored pixels in grey. Each is numbered as a 3×3
# window, and the lowest number names the group.

# %% tags=["live"]
# The group of each of the 65,536 patterns
corners = all_patterns[:, :3, :3]
copies = [np.rot90(c, turns, (1, 2)) for c in (corners, corners[:, ::-1]) for turns in range(4)]
labels = np.array([(c > 0).reshape(-1, 9) @ 2 ** np.arange(9) for c in copies])
tied = labels.min(axis=0)

# %%
ml.show(
    {str(n[275]): np.pad(c[275], (0, 1)) for n, c in zip(labels, copies, strict=True)}, columns=8
)
print(len(tied), "patterns,", len(set(labels[0])), "corners,", len(set(tied)), "groups")

# %% [markdown]
# Both tables use these groups, but each has its own weights. Common groups have huge slopes and
# rare ones tiny slopes, so we use only the slope's sign, with a step that shrinks. We learn from a
# different word, and keep ours for the test.

# %%
eta_20 = np.log(0.8 / 0.2) / 2  # lesson 2's η for 20% flips


# %% tags=["live"]
# Spoil, sample, compare the counts, and adjust the weights. Pattern k is in group[k].
def learn(x, group, steps=30):
    weights, samples = np.zeros((2, 2**16)), []
    for step in range(steps):
        prior = ml.denoising.PatternPrior(weights[:, group])
        evidence = eta_20 * ml.flip_noise(x, 0.2, seed=100 + step)
        samples.append(sample_after(21, evidence, prior, seed=step))
        excess = tally(samples[-1]) - tally(x)
        # In each table, add up the excess within each group.
        slopes = [np.bincount(group, weights=row, minlength=2**16) for row in excess]
        weights += 0.05 * (1 - step / steps) * np.sign(slopes)
    return ml.denoising.PatternPrior(weights[:, group]), samples


# %%
tied_prior, history = learn(other_word, tied)
ml.show({f"the sample after {t} steps": history[t] for t in (0, 3, 29)})
watched = {"blank paper": 0, "a lone speck": 32, "solid ink": 2**16 - 1}
tallies = [tally(x)[0] for x in (history[0], history[3], history[29], other_word)]
rows = [[name, *(int(n[k]) for n in tallies)] for name, k in watched.items()]
ml.table(["tight windows of", "after 0 steps", "after 3", "after 29", "clean page"], rows)

# %% [markdown]
# With no prior the sample is full of noise. As its counts approach the clean page's, the noise
# clears. We can run the same code untied, with each pattern in a group of its own. To clean a page
# with either prior, we take the sign of the posterior mean, as in lesson 9.
#
# > **Predict.** An untied table has 65,536 free weights, and can express all that a tied one can
# > with its 102. After the same 30 steps, which will clean our word better?

# %%
untied_prior, _ = learn(other_word, np.arange(2**16))
ours = {"untied": untied_prior, "tied": tied_prior}
fresh = [ml.flip_noise(clean_word, 0.2, seed) for seed in range(1, 6)]


def cleaned_by(prior, y):
    return ml.threshold(ml.denoising.posterior_mean(eta_20 * y, prior))


# %%
@ml.sliders(tables=list(ours), draw=range(5))
def tied_or_not(tables="untied", draw=0):
    result = cleaned_by(ours[tables], fresh[draw])
    return ml.panel.page(result, tables), ml.panel.errors(result, clean_word)


# %% [markdown]
# The tied tables win. To see why, score both on the word that they learned from as well. Each
# figure in the table is a mean over five new draws of noise.


# %%
def percent_wrong(prior, x):
    draws = [ml.flip_noise(x, 0.2, seed) for seed in range(1, 6)]
    return 100 * np.mean([ml.error_rate(cleaned_by(prior, y), x) for y in draws])


ml.show(*(ml.panel.errors(cleaned_by(ours[name], fresh[0]), clean_word, name) for name in ours))
rows = [[name, *(percent_wrong(ours[name], x) for x in (other_word, clean_word))] for name in ours]
ml.table(["tables", "% wrong, training word", "% wrong, our word"], rows)

# %% [markdown]
# On the training word, the untied tables are far ahead. They have weights enough to memorise its
# particular curves, which are little use on another word. This is lesson 11's overfitting, and more
# steps make it worse. A table of 102 weights has little room to memorise, and what it learns
# about one edge serves for all its turned and mirrored copies.
#
# ## What the priors dream
#
# The package keeps a *shelf* of six pattern priors. They were learned by matching counts too, with
# gentler tying, from hundreds of synthetic pages of print, diagrams and scribbles. Each is named
# after the marks that it mostly saw, and none was trained on this course's pictures.
#
# Set the evidence to zero, and the chain samples the prior alone. We start four of the six, and an
# Ising prior, from the same random dots, with 24% ink.
#
# > **Predict.** These tables only ever learned to remove noise, and no window spans more than ten
# > pixels. With nothing to copy, will they draw blobs, scraps the size of a window, or something
# > longer? Decide, then drag `sweeps` to the right.

# %%
shelf, dots = ml.denoising.shelf(), ml.flip_noise(-np.ones((110, 200)), 0.24)
silence = np.zeros(dots.shape)  # no evidence
stops = [0, 1, 3, 10, 30, 100, 300, 1000]
ising_frames = ml.gibbs(dots, isings["Ising, β = 0.4"], 1000, frames=True).frames
dreams = {"Ising": {t: ising_frames[t] for t in stops}}

# %%
for name in list(shelf)[:4]:
    run, dreams[name] = ml.denoising.chain(silence, shelf[name], start=dots), {0: dots}
    for t in range(1, 1001):
        state, _ = next(run)
        if t in stops:
            dreams[name][t] = state.copy()


# %%
@ml.sliders(sweeps=stops, tables=list(dreams)[1:])
def dreaming(sweeps=0, tables="medium strokes"):
    return {name: dreams[name][sweeps] for name in ("Ising", tables)}


# %% [markdown]
# They draw with a pen. Each row below follows one prior, and the first is Ising's, at β = 0.4.

# %%
for name, frames in dreams.items():
    ml.show({f"{name}, {t} sweeps": frames[t] for t in (30, 100, 1000)})

# %% [markdown]
# The strokes are even in width, bend smoothly, and run much further than one window. The windows
# overlap, and each hands the stroke on to the next. The prior for small print makes marks the size
# of letters, but spells nothing: no clique is large enough to know a word. The one for fine lines
# saw some diagrams, and ends up drawing one.
#
# These are snapshots of chains that have not mixed. In the lower four rows the strokes are still
# growing fewer and straighter, and the small print has all but faded away. The tables were trained
# with data to hold the ink in place. So they know the shape of a stroke better than they know how
# many strokes a page should have.
#
# ## Our own tables dream too
#
# Our tied tables saw one word, for 30 steps. Here they are with no data, from two different starts.

# %%
blank_page = -np.ones(dots.shape)
ml.show(
    {f"from dots, {t} sweeps": sample_after(t, silence, tied_prior, 0, dots) for t in (30, 100)},
    {"from blank, 1000 sweeps": sample_after(1000, silence, tied_prior, 0, blank_page)},
)

# %% [markdown]
# Even one word teaches a prior to draw short strokes. But it needs dots to start from. On a
# blank page it draws nothing, and nor do the three priors for lines and strokes above. A stroke
# would have to begin as a lone speck, which they have learned to rub out. When the start matters so
# much, the chain has not mixed.
#
# ## One scoreboard
#
# Here are the course's methods, on five fresh draws of the word. Those marked "tuned" try a few
# settings on our first draw, and keep the one that comes closest to the clean word. Lesson 11's
# kernel and our tables learned from another word, but had help too. They are told the flip rate
# $p$, and use settings found to work on this word, such as lesson 11's penalty and our tying.
# `ml.denoise` is told nothing: it measures the noise, and picks a prior from the shelf. Even so,
# this word was among the pages used to choose its fixed settings.
#
# There is nothing new in the next three cells, so run them and go on to the chart.

# %%
pluses = [ml.Ising(ml.kernels.plus(), b, eta_20) for b in (0.45, 0.5, 0.55, 0.6, 0.7, 0.8)]
narrow = ml.Ising(ml.kernels.gaussian(3), beta=2, h=0.7)
tunable = {
    "smoothing": (ml.smooth, range(1, 6)),
    "ICM, plus": (ml.icm, pluses),
    "ICM, 5×5": (ml.icm, [ml.tune(noisy_word, clean_word, ml.Ising(ml.kernels.gaussian(5)))]),
    "ICM, 3×3 and triples": (lambda y, g: ml.triples.icm(y, narrow, g), [0.2, 0.3, 0.4, 0.5]),
    "mean field, plus": (ml.mean_field, pluses),
    "graph cut, plus": (ml.graph_cut, pluses),
    "Gibbs, plus": (ml.gibbs, pluses),
    "belief propagation, plus": (ml.belief_propagation, pluses),
}

# %%
results = {}
for name, (method, settings) in ml.progress(tunable.items(), "Scoring"):
    best = min(settings, key=lambda s: ml.error_rate(method(noisy_word, s), clean_word))
    results[f"{name} (tuned)"] = [method(y, best) for y in fresh]

# %%
# The weights that lesson 11 learned by pseudo-likelihood
from_11 = np.array([-1, -26, 2, -4, -8, -7, 32, 18, -2, 1, 60, 88, 5, -2, 54]) / 100
learned = ml.Ising(ml.kernels.mirrored(from_11), beta=1, eta=eta_20)
results["lesson 11's 7×7 (told p)"] = [
    ml.mean_field(y, learned, rate=0.3, max_sweeps=30) for y in fresh
]
results["our tied tables (told p)"] = [cleaned_by(ours["tied"], y) for y in fresh]
results["denoise (told nothing)"] = [ml.denoise(y) for y in ml.progress(fresh, "denoise")]
board = {name: [ml.error_rate(x, clean_word) for x in xs] for name, xs in results.items()}
ml.scoreboard(board, "the word, with 20% flips")

# %% [markdown]
# With the plus kernel, ICM loses to smoothing. Mean field, the graph cut, Gibbs sampling and belief
# propagation beat both, and finish close together. Lesson 11's learned kernel is wider but still
# pairwise, and these unpaired bars cannot part it from the best of them. The two priors over patterns, ours and
# `denoise`'s, pull clear of them all. They use Gibbs sampling too, so the gain comes from the model.
#
# That ends the main path. You can go straight to "What you have learned", or stay to see inside
# `denoise`.
#
# ## Measuring the noise (optional)
#
# So far we have supplied η and picked the prior. `ml.denoise` works out both from the noisy page.
# Since $\eta = \frac{1}{2} \ln \frac{1 - p}{p}$, the first job is to measure the flip rate $p$.
#
# On blank paper every ink pixel is noise. So choose the pixels whose surroundings look most like
# paper, and count how many of them are ink. We judge each pixel by its neighbours alone. If its own
# colour counted, we would favour the pixels that had not flipped, and find too little noise.

# %% tags=["live"]
# The flip rate, from the fifth of the page that has the least ink around it
surroundings = ml.neighbour_sum(noisy_word, ml.kernels.ones(7))  # the kernel's centre is 0
quiet = surroundings <= np.quantile(surroundings, 0.2)
print(f"ours: {np.mean(noisy_word[quiet] > 0):.1%};", ml.denoising.estimate_noise(noisy_word))

# %%
chosen = ml.panel.labels(quiet - 1, ["chosen"], "the quietest fifth", over=(1 - clean_word) / 2)
ml.show({"the noisy page": noisy_word}, chosen)

# %% [markdown]
# Drawn over the clean word, the chosen pixels keep clear of the strokes. On a crowded page some
# would be true ink, and raise the count. So the package tries several shapes of neighbourhood, such
# as long thin ones that fit between lines of print. It keeps the lowest rate, after allowing for
# the luck of a small sample.

# %% [markdown] tags=["task"]
# ### Exercise 13.3 · Noise from disagreement (optional)
#
# Here is another way, which need not know whether a flat region is ink or paper. In such a region,
# 25.5% of the pairs of adjacent pixels disagree. What is the flip probability $p$, assuming it is
# below one half? Give two decimals.

# %% tags=["exercise"]
answer = ...

ml.check("noise from disagreement", answer)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# The two pixels were equal before the noise. They disagree if exactly one of them flipped.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Either one may be the pixel that flipped, so $2p(1 - p) = 0.255$, and $p = 0.15$.
#
# ```python
# answer = (1 - np.sqrt(1 - 2 * 0.255)) / 2
# ```
#
# </details>

# %% [markdown]
# ## Choosing a prior without the answer (optional)
#
# No one prior suits both small print and a marker pen, and we have no clean page to test them on.
# But we can hide some of the *noisy* pixels, by setting their evidence to zero, and ask each prior
# to predict them from the rest. Here a quarter of a noisy page is hidden, and shown in grey.

# %%
thin = ml.example("thin_print")
dusty = ml.flip_noise(thin, 0.05, seed=0)
evidence = ml.denoising.estimate_noise(dusty).eta * dusty
kept = np.random.default_rng(1).random(thin.shape) > 0.25
guess = ml.denoising.posterior_mean(kept * evidence, shelf["small print"])
ml.show({"a quarter hidden": (kept * dusty)[:40, :90], "posterior mean": guess[:40, :90]})

# %% [markdown]
# A hidden pixel's noise is independent of everything else, so the only way to predict it well is to
# be right about the page beneath. Say that its posterior mean is $\mu_i$. Then the model gives ink
# the probability $(1 + \mu_i) / 2$. The *noisy* pixel is ink if the clean one is ink and did not
# flip, or is paper and flipped:
#
# $$P(y_i = +1 \mid \text{rest}) = \frac{1 + \mu_i}{2}\,(1 - p) + \frac{1 - \mu_i}{2}\, p.$$
#
# Now uncover the pixel, and score the logarithm of the probability that we gave to its actual
# colour. Hide each quarter in turn, and add up over all the pixels. This is **cross-validation**,
# and the total is a held-out score. The package adds $\ln 2$ for each pixel, so that a coin toss
# scores 0. Higher is better. Here it is beside the true error, which it never sees.

# %%
rows, cleaned = [], {}
for name, prior in shelf.items():
    cleaned[name] = ml.threshold(ml.denoising.posterior_mean(evidence, prior))
    points = round(ml.denoising.held_out_score(evidence, prior))
    rows.append([name, points, 100 * ml.error_rate(cleaned[name], thin)])
ml.table(["prior", "held-out score", "% wrong"], sorted(rows, key=lambda row: -row[1]))

# %%
automatic = ml.denoise(dusty)
ml.show(
    {"noisy": dusty, "thick strokes": cleaned["thick strokes"], "denoise": automatic}, clean=thin
)
print(automatic)

# %% [markdown]
# The wrong prior takes thin strokes for noise, and rubs them out. The score picks the right one.
# Lower down, the two rankings differ a little: the score judges probabilities, and the error judges
# only signs. `denoise` does slightly better than the top row, because it averages many chains.

# %% [markdown] tags=["task"]
# ### Exercise 13.4 · The held-out score (optional)
#
# `means` holds each pixel's posterior mean from when it was hidden, and `y` is the ±1 noisy page,
# with flip probability `p`. Return $\sum_i \ln P(y_i \mid \text{rest})$, over ink and paper alike.
# Leave out the package's $\ln 2$.


# %% tags=["exercise"]
def score(means, y, p):
    raise NotImplementedError


ml.check("held-out score", score)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# Test your formula at the extremes. A mean of 0 should give a probability of one half, and a sure,
# correct mean should give $1 - p$.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# Collecting terms gives $\big(1 + (1 - 2p)\, \mu_i\big) / 2$ for ink. Paper gets what is left,
# which is the same with $-\mu_i$, so $\mu_i y_i$ serves for both. Even a sure prediction
# gets only $1 - p$, because the noise cannot be predicted.
#
# ```python
# def score(means, y, p):
#     return np.sum(np.log((1 + (1 - 2 * p) * means * y) / 2))
# ```
#
# </details>

# %% [markdown]
# ## The rest of `denoise` (optional)
#
# Those are its main steps: measure the noise, choose a prior, and take the sign of the mean of
# several short Gibbs chains. To save time, it scores a large page on its busiest parts only. The
# rest is care for real pages, much of it by rules of thumb. There are three kinds.
#
# *Before sampling, it surveys the page.* It sets aside a plain margin, and turns light writing on
# dark into dark on light. It allows for noise on one part only, and for ink and paper that flip at
# different rates. It erases specks of dust, which are larger than single flips. If it finds no
# noise and no missing pixels, it changes nothing.
#
# *While sampling, it leans towards paper in large empty areas*, with a small $h$. Otherwise heavy
# noise would play the part of our random dots, and the prior would dream strokes there.
#
# *Afterwards, it takes a second opinion.* The shelf knows writing, but not the fine dots with which
# a newspaper prints a grey. Such textures repeat, so a pixel can be predicted from others on the
# same page that have the same neighbours, and by a wide kernel that is fitted to the page itself.
# Wherever those predict the noisy pixels better than the prior does, `denoise` uses them instead.
#
# ## Checking the sampler's fields (optional)
#
# We took `chain` on trust. It stores the local fields, as in lesson 4, and mends them after each
# flip. Here we check one of them against the definition, under random tables.


# %% tags=["live"]
# The local field of pixel (i, j), the slow way
def slow_field(x, evidence, theta, i, j):
    energies = []
    for colour in (-1, 1):
        trial = x.copy()
        trial[i, j] = colour
        energies.append(np.sum(theta * tally(trial)) - np.sum(evidence * trial))
    return (energies[0] - energies[1]) / 2


# %%
any_theta = np.random.default_rng(0).normal(size=(2, 2**16))
patch = eta_20 * noisy_word[:20, :20]
swept, stored = next(ml.denoising.chain(patch, ml.denoising.PatternPrior(any_theta)))
print(f"from two whole energies: {slow_field(swept, patch, any_theta, 8, 9):.3f}")
print(f"stored by the sampler:   {stored[8, 9]:.3f}")

# %% [markdown]
# ## Written problems
#
# These are for afterwards, with pencil and paper.

# %% [markdown] tags=["problem"]
# ### Problem 13.A · Many tables, one prior
#
# Take 2×2 windows, with $a, b$ above $c, d$, on a page whose edges wrap round. Find a table
# $\theta(a, b, c, d)$ that gives the Ising prior with four neighbours and $h = 0$. Then show that
# adding $g(a, c) - g(b, d)$ to any table, for any function $g$, changes no page's energy. Does a
# low entry in a table show that its pattern is likely?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# A window holds four links, and each link lies in two windows. So each window pays half:
#
# $$\theta(a, b, c, d) = -\tfrac{\beta}{2}\,(ab + cd + ac + bd).$$
#
# For the second part, write $v_w$ for the left column of window $w$, and $w'$ for the next window
# to the right. The energy changes by
#
# $$\begin{aligned}
# \sum_w \big(g(v_w) - g(v_{w'})\big) &= \sum_w g(v_w) - \sum_w g(v_{w'}) && \text{the right column of } w \text{ is } v_{w'} \\
# &= 0 && \text{as } w' \text{ also visits every window once.}
# \end{aligned}$$
#
# So a low entry shows nothing by itself. If a pattern's two columns differ, we can choose $g$ to
# make $g(a, c) - g(b, d)$ anything at all, without changing the prior. To see what a table
# believes, compare whole pages, or sample it.
#
# </details>

# %% [markdown] tags=["problem"]
# ### Problem 13.B · The score rewards the truth
#
# This needs the optional section on choosing a prior. Pixel $i$ is hidden. Given the other noisy
# pixels, the true mean of $x_i$ is $m$, and a prior predicts $\mu$. Average the pixel's score over
# the two values of $y_i$. Show that, for $0 < p < \frac{1}{2}$, this is greatest at $\mu = m$. Why
# would the score mislead if the pixel were not hidden?

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# The noisy pixel is ink with probability
#
# $$r = \frac{1 + m}{2}\,(1 - p) + \frac{1 - m}{2}\, p = \frac{1 + (1 - 2p)\, m}{2}.$$
#
# In the same way, the prior says $q = \big(1 + (1 - 2p)\, \mu\big) / 2$. The average score $s$ is
#
# $$\begin{aligned}
# s &= r \ln q + (1 - r) \ln (1 - q) && \text{average over ink and paper} \\
# \frac{ds}{dq} &= \frac{r}{q} - \frac{1 - r}{1 - q} && \text{differentiate} \\
# &= \frac{r - q}{q\,(1 - q)} && \text{a common denominator.}
# \end{aligned}$$
#
# The slope is positive below $q = r$ and negative above, so that is the peak. Since $1 - 2p$ is not
# zero, $q = r$ means $\mu = m$. If the pixel were not hidden, $\mu$ could depend on $y_i$. Then
# $\mu = y_i$ would earn the highest possible score, $\ln(1 - p)$, for copying the noise.
#
# </details>

# %% [markdown]
# ## What you have learned
#
# A table can hold any energy for a small clique, and Gibbs sampling needs only its local field. It
# is learned by matching counts, and tying keeps it from memorising its examples. Overlapping
# windows can draw strokes far longer than themselves. The optional part shows that a noisy page
# can tell us both its noise and which prior suits it.
#
# **Read on.** Roth and Black's "Fields of Experts" (2009) learns higher-order priors for grey
# photos. Predicting a pixel from others with the same neighbours is the idea of Weissman and
# others' "Universal discrete denoising: known channel" (2005).
#
# All our noise so far was noise that we added. What can a random field do for a photo of a real
# page? [Lesson 14](14_your_own_scan.ipynb) tries a simulated one, and then yours.

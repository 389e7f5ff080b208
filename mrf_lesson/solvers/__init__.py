"""Ways to clean a page under a model. Each rests on the local field βWᵢ(x) + ηyᵢ − h.

ICM takes its sign, mean field its tanh, Gibbs sampling draws from it, and the graph cut finds the
one page that no set of flips can improve. All return a `Result`.
"""

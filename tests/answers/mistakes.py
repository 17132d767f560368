"""Wrong answers, model-written without sight of the checks or their catalogue of mistakes.

Each entry is (exercise id, style, function, what is wrong, {old text: new text}). The edits are str.replace
calls on <exercise id>/<style>.py, in which each old text occurs exactly once.
"""

MISTAKES = [
    (
        "01_em_mixture",
        "scipy_stats",
        "log_likelihood",
        "It averages the log densities with the weights, so the sum is outside the logarithm.",
        {("special.logsumexp(log_pdf + np.log(weights), axis=1).sum()"): "(log_pdf @ weights).sum()"},
    ),
    (
        "01_em_mixture",
        "vectorised",
        "log_likelihood",
        "The maximum is subtracted for stability and never added back.",
        {"np.sum(top + np.log(": "np.sum(np.log("},
    ),
    (
        "01_em_mixture",
        "scipy_stats",
        "log_likelihood",
        "Log densities are clipped at -700, which is wrong only far in the tail.",
        {"log_pdf + np.log(weights)": "np.maximum(log_pdf, -700) + np.log(weights)"},
    ),
    (
        "01_em_mixture",
        "loops",
        "log_likelihood",
        "The loop skips the first point.",
        {"total = 0.0\n    for point in x:": "total = 0.0\n    for point in x[1:]:"},
    ),
    (
        "01_em_mixture",
        "scipy_stats",
        "e_step",
        "The weights are added to the log densities without taking their logarithm.",
        {"scores = np.log(weights) +": "scores = weights +"},
    ),
    (
        "01_em_mixture",
        "vectorised",
        "e_step",
        "The factor 1/sigma is cancelled, which is right only for equal variances.",
        {
            ("scores = _log_joint(x, weights, means, variances)"): (
                "scores = np.log(weights) - 0.5 * (x[:, None] - means) ** 2 / variances"
            )
        },
    ),
    (
        "01_em_mixture",
        "scipy_stats",
        "m_step",
        "np.cov is left at its default, so the variances get a Bessel correction.",
        {", ddof=0": ""},
    ),
    (
        "01_em_mixture",
        "loops",
        "m_step",
        "The weighted squares are divided by n, not by the component's size.",
        {"spread / size": "spread / n"},
    ),
    (
        "01_em_mixture",
        "vectorised",
        "m_step",
        "The weights come from hard assignments, while means and variances use soft ones.",
        {"return counts / len(x),": ("return np.bincount(resp.argmax(axis=1), minlength=len(counts)) / len(x),")},
    ),
    (
        "01_em_mixture",
        "unusual",
        "fit_em",
        "It makes one update too few.",
        {"len(path) <= n_iter": "len(path) < n_iter"},
    ),
    (
        "01_em_mixture",
        "vectorised",
        "fit_em",
        "The history is faked as a straight rise between its true first and last values.",
        {
            "return weights, means, variances, history": (
                "return weights, means, variances, np.linspace(history[0], history[-1], n_iter)"
            )
        },
    ),
    (
        "01_em_mixture",
        "scipy_stats",
        "fit_em",
        "It stops once the gain is below 1e-3 and pads the history with its last value.",
        {
            "    return weights, means, variances, history": (
                "        if history[-1] - history[-2] < 1e-3:\n"
                "            break\n"
                "    history += history[-1:] * (n_iter + 1 - len(history))\n"
                "    return weights, means, variances, history"
            )
        },
    ),
    (
        "02_degeneracy",
        "scipy_stats",
        "spike_log_likelihood",
        "The mixing weights of one half are left out.",
        {", b=0.5": ""},
    ),
    (
        "02_degeneracy",
        "vectorised",
        "spike_log_likelihood",
        "The variance is floored at 1e-12, so log L stops growing.",
        {"_log_normal(x, point, variance)": "_log_normal(x, point, max(variance, 1e-12))"},
    ),
    (
        "02_degeneracy",
        "loops",
        "spike_log_likelihood",
        "Each point counts only its better component, which is nearly right for a narrow spike.",
        {"log_sum([spike, other])": "max(spike, other)"},
    ),
    (
        "02_degeneracy",
        "vectorised",
        "fit_em_regularized",
        "reg_covar is added before the division by the component's size.",
        {"_scatter(x, resp, means) / counts + reg_covar": "(_scatter(x, resp, means) + reg_covar) / counts"},
    ),
    (
        "02_degeneracy",
        "vectorised",
        "fit_em_regularized",
        "The starting variances are floored at reg_covar too.",
        {"    history = []\n": ("    history = []\n    variances = np.maximum(variances, reg_covar)\n")},
    ),
    (
        "02_degeneracy",
        "scipy_stats",
        "fit_em_regularized",
        "It stops only when every variance has collapsed.",
        {"np.any(": "np.all("},
    ),
    (
        "02_degeneracy",
        "unusual",
        "fit_em_regularized",
        "On a collapse it returns the parameters from before that M-step.",
        {
            ("        model = update\n        if min(model[2]) < 1e-12:\n            break\n"): (
                "        if min(update[2]) < 1e-12:\n            break\n        model = update\n"
            )
        },
    ),
    (
        "02_degeneracy",
        "scipy_stats",
        "map_variances",
        "It returns the mean of the inverse-gamma posterior, not its mode.",
        {"(shape + 1)": "(shape - 1)"},
    ),
    (
        "02_degeneracy",
        "vectorised",
        "map_variances",
        "The given means are replaced by the weighted means of the data.",
        {"    return (_scatter(": ("    means = x @ resp / resp.sum(axis=0)\n    return (_scatter(")},
    ),
    (
        "02_degeneracy",
        "loops",
        "restart_collapsed",
        "Only the first collapsed component is restarted.",
        {"new_variances[k] = wide\n": "new_variances[k] = wide\n            break\n"},
    ),
    (
        "02_degeneracy",
        "scipy_stats",
        "restart_collapsed",
        "The last data point can never be drawn.",
        {"rvs(0, len(x),": "rvs(0, len(x) - 1,"},
    ),
    (
        "02_degeneracy",
        "vectorised",
        "restart_collapsed",
        "The new variance is the standard deviation of x.",
        {"x.var()": "x.std()"},
    ),
    (
        "03_kmeans_vs_em",
        "scipy_stats",
        "kmeans",
        "Points are assigned by city-block distance while the centres move.",
        {"labels = cdist(X, centers)": 'labels = cdist(X, centers, "cityblock")'},
    ),
    (
        "03_kmeans_vs_em",
        "vectorised",
        "kmeans",
        "A centre that gets no point jumps to the origin.",
        {("np.where(sizes > 0, members.T @ X / sizes, centers)"): "members.T @ X / np.maximum(sizes, 1)"},
    ),
    (
        "03_kmeans_vs_em",
        "loops",
        "kmeans",
        "It runs one round too many.",
        {"as_lists(centers)\n    for _ in range(n_iter):": ("as_lists(centers)\n    for _ in range(n_iter + 1):")},
    ),
    (
        "03_kmeans_vs_em",
        "scipy_stats",
        "soft_assignments",
        "The distances are not squared.",
        {', "sqeuclidean"': ""},
    ),
    (
        "03_kmeans_vs_em",
        "vectorised",
        "soft_assignments",
        "The one half in the exponent is missing.",
        {"-0.5 * _distances": "-_distances"},
    ),
    (
        "03_kmeans_vs_em",
        "scipy_stats",
        "soft_assignments",
        "The variance is floored at 0.01 to avoid underflow, so close calls never harden.",
        {"(2 * variance)": "(2 * max(variance, 0.01))"},
    ),
    (
        "03_kmeans_vs_em",
        "scipy_stats",
        "clustering_accuracy",
        "Each cluster takes its majority class, so the renaming is not one-to-one.",
        {"table[rows, columns].sum()": "table.max(axis=1).sum()"},
    ),
    (
        "03_kmeans_vs_em",
        "unusual",
        "clustering_accuracy",
        "It matches the largest overlaps greedily, which is not always best.",
        {
            "    return best(0, set(range(5))) / len(truth)": (
                "    hits = 0\n"
                "    for _ in range(5):\n"
                "        i, j = divmod(table.argmax(), 5)\n"
                "        hits += table[i, j]\n"
                "        table[i, :] = table[:, j] = 0\n"
                "    return hits / len(truth)"
            )
        },
    ),
    (
        "03_kmeans_vs_em",
        "vectorised",
        "clustering_accuracy",
        "Only cyclic shifts of the labels are tried, which is enough for two clusters.",
        {
            "np.array(list(permutations(range(N_LABELS))))": (
                "np.array([np.roll(np.arange(max(*labels, *truth) + 1), s) for s in range(N_LABELS)])"
            )
        },
    ),
    (
        "03_kmeans_vs_em",
        "vectorised",
        "fit_gmm",
        "reg_covar is added to every entry of the covariances.",
        {"reg_covar * np.eye(d)": "reg_covar"},
    ),
    (
        "03_kmeans_vs_em",
        "vectorised",
        "fit_gmm",
        "The log determinant is missing from the density.",
        {"(log_dets + squares)": "squares"},
    ),
    (
        "03_kmeans_vs_em",
        "vectorised",
        "fit_gmm",
        "The returned responsibilities are those from before the last M-step.",
        {("covariances, _e_step(X, weights, means, covariances)"): "covariances, resp"},
    ),
    (
        "04_importance_sampling",
        "vectorised",
        "exact_second_moment",
        "The mean is not squared, which is right only at 0 and 1.",
        {"mean**2": "mean"},
    ),
    (
        "04_importance_sampling",
        "scipy_stats",
        "exact_second_moment",
        "It returns the central moment.",
        {".moment(2)": ".var()"},
    ),
    (
        "04_importance_sampling",
        "scipy_stats",
        "naive_mc",
        "The standard error is that of the draws, not of their squares.",
        {
            (
                "squares = stats.norm.rvs(size=n, random_state=rng) ** 2\n    return squares.mean(), stats.sem(squares)"
            ): ("draws = stats.norm.rvs(size=n, random_state=rng)\n    return np.mean(draws**2), stats.sem(draws)")
        },
    ),
    (
        "04_importance_sampling",
        "vectorised",
        "naive_mc",
        "The standard error is the known sqrt(2/n), not one computed from the draws.",
        {
            "return _summary(rng.standard_normal(n) ** 2)": (
                "return np.mean(rng.standard_normal(n) ** 2), np.sqrt(2 / n)"
            )
        },
    ),
    (
        "04_importance_sampling",
        "vectorised",
        "naive_mc",
        "Half of the draws mirror the other half, so the standard error is too small.",
        {
            "return _summary(rng.standard_normal(n) ** 2)": (
                "half = rng.standard_normal((n + 1) // 2)\n    return _summary(np.concatenate([half, -half])[:n] ** 2)"
            )
        },
    ),
    (
        "04_importance_sampling",
        "vectorised",
        "importance_weights",
        "The ratio of the normalising constants is left out.",
        {"np.sqrt(proposal_variance) * np.exp(": "np.exp("},
    ),
    (
        "04_importance_sampling",
        "unusual",
        "importance_weights",
        "The weights are rescaled to average 1.",
        {
            ("return np.exp(log_density(1.0) - log_density(proposal_variance))"): (
                "ratios = np.exp(log_density(1.0) - log_density(proposal_variance))\n    return ratios / ratios.mean()"
            )
        },
    ),
    (
        "04_importance_sampling",
        "scipy_stats",
        "effective_sample_size",
        "The coefficient of variation uses ddof 1, which is close only for many weights.",
        {"stats.variation(weights)": "stats.variation(weights, ddof=1)"},
    ),
    (
        "04_importance_sampling",
        "vectorised",
        "effective_sample_size",
        "It divides the sum of the weights by the largest one.",
        {"scaled.sum() ** 2 / (scaled @ scaled)": "scaled.sum()"},
    ),
    (
        "04_importance_sampling",
        "scipy_stats",
        "importance_sampling",
        "A self-normalised estimate is reported with the plain estimator's standard error.",
        {"return terms.mean(),": "return terms.sum() / weights.sum(),"},
    ),
    (
        "04_importance_sampling",
        "vectorised",
        "importance_sampling",
        "The standard error divides by the root of n_eff, not of n.",
        {
            ("return estimate, error, effective_sample_size(w)"): (
                "n_eff = effective_sample_size(w)\n    return estimate, error * np.sqrt(n / n_eff), n_eff"
            )
        },
    ),
    (
        "04_importance_sampling",
        "vectorised",
        "importance_sampling",
        "n_eff comes from its large-sample formula, not from the draws.",
        {
            "error, effective_sample_size(w)": (
                "error, n * np.sqrt(max(2 * proposal_variance - 1, 0)) / proposal_variance"
            )
        },
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "conditional_moments",
        "x0 is not centred on the mean of X.",
        {"(x0 - mx)": "x0"},
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "conditional_moments",
        "The variance has sigma_y where its square belongs.",
        {"sy**2 *": "sy *"},
    ),
    (
        "05_conditional_gaussian",
        "scipy_stats",
        "conditional_moments",
        "The covariance is divided by the deviation of X, not by its variance.",
        {"/ cov[0, 0]": "/ std[0]"},
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "sample_bivariate",
        "The Cholesky factor is not transposed.",
        {"factor.T": "factor"},
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "sample_bivariate",
        "The noise is uniform with unit variance, so only the first two moments are right.",
        {
            "z = rng.standard_normal((n, 2))": (
                "z = np.column_stack([rng.standard_normal(n), rng.uniform(-(3**0.5), 3**0.5, n)])"
            )
        },
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "sample_bivariate",
        "The second half of the sample mirrors the first, so the points are not independent.",
        {
            "z = rng.standard_normal((n, 2))": (
                "z = rng.standard_normal(((n + 1) // 2, 2))\n    z = np.vstack([z, -z])[:n]"
            )
        },
    ),
    (
        "05_conditional_gaussian",
        "unusual",
        "sample_bivariate",
        "The mean is added before the scaling.",
        {"z.T * std + mean": "(z.T + mean) * std"},
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "slice_moments",
        "The absolute value is taken of x alone, so the mirror slice is kept too.",
        {"np.abs(points[:, 0] - x0)": "np.abs(np.abs(points[:, 0]) - abs(x0))"},
    ),
    (
        "05_conditional_gaussian",
        "scipy_stats",
        "slice_moments",
        "The slice has only its right half.",
        {"x >= x0 - half_width": "x >= x0"},
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "slice_moments",
        "The count is the length of the mask, not the number of points in the slice.",
        {"inside.sum()": "len(inside)"},
    ),
    (
        "05_conditional_gaussian",
        "vectorised",
        "points_needed",
        "The density is taken at 1 whatever x0 is.",
        {"np.exp(-0.5 * x0**2)": "np.exp(-0.5)"},
    ),
    (
        "05_conditional_gaussian",
        "scipy_stats",
        "points_needed",
        "It uses the marginal variance of Y, not the conditional one.",
        {"(1 - rho**2) / (share": "1 / (share"},
    ),
    (
        "06_logistic_map",
        "scipy_stats",
        "neg_log_posterior",
        "The penalty uses the norm, not its square.",
        {"linalg.norm(w) ** 2": "linalg.norm(w)"},
    ),
    (
        "06_logistic_map",
        "unusual",
        "neg_log_posterior",
        "The 0/1 labels are used as if they were signs.",
        {"(2.0 * y - 1)": "y"},
    ),
    (
        "06_logistic_map",
        "vectorised",
        "neg_log_posterior",
        "The logits are clipped to 30 either way, which is wrong only for large ones.",
        {"z = X @ w\n": "z = np.clip(X @ w, -30, 30)\n"},
    ),
    (
        "06_logistic_map",
        "scipy_stats",
        "gradient",
        "The first weight is treated as an intercept and not penalised.",
        {"+ lam * w": "+ lam * np.r_[0, w[1:]]"},
    ),
    (
        "06_logistic_map",
        "unusual",
        "gradient",
        "The sigmoid is written with tanh(z) where tanh(z/2) belongs.",
        {"np.tanh(X @ w / 2)": "np.tanh(X @ w)"},
    ),
    (
        "06_logistic_map",
        "scipy_stats",
        "fit_logistic",
        "The weights are boxed into [-10, 10], so they stop growing on separable data.",
        {"jac=gradient)": "jac=gradient, bounds=[(-10, 10)] * X.shape[1])"},
    ),
    (
        "06_logistic_map",
        "vectorised",
        "fit_logistic",
        "It takes five Newton steps, which is enough only for an easy fit.",
        {"range(MAX_STEPS)": "range(5)"},
    ),
    (
        "06_logistic_map",
        "vectorised",
        "fit_logistic",
        "lam is silently raised to at least 0.01.",
        {"    w = np.zeros(X.shape[1])\n": ("    lam = max(lam, 0.01)\n    w = np.zeros(X.shape[1])\n")},
    ),
    (
        "06_logistic_map",
        "loops",
        "lambda_from_prior",
        "The two variances are squared again.",
        {"sigma2 / tau2": "sigma2**2 / tau2**2"},
    ),
    (
        "06_logistic_map",
        "unusual",
        "lambda_from_prior",
        "The noise variance is taken for a precision, which is right only at 1.",
        {"1 / sigma2": "sigma2"},
    ),
    (
        "06_logistic_map",
        "scipy_stats",
        "fit_ridge",
        "The stacked identity is scaled by lam, not by its root.",
        {"np.sqrt(lam)": "lam"},
    ),
    (
        "06_logistic_map",
        "vectorised",
        "fit_ridge",
        "X and y are centred first, as if there were an intercept.",
        {
            "    return np.linalg.solve(X.T @ X": (
                "    X, y = X - X.mean(axis=0), y - y.mean()\n    return np.linalg.solve(X.T @ X"
            )
        },
    ),
    (
        "07_beta_bernoulli",
        "loops",
        "log_posterior_kernel",
        "The minus ones of the prior's exponents are missing.",
        {"(successes + a - 1)": "(successes + a)", "(failures + b - 1)": "(failures + b)"},
    ),
    (
        "07_beta_bernoulli",
        "scipy_stats",
        "log_posterior_kernel",
        "The prior enters as a density, not as a log density, which is harmless only for a flat prior.",
        {"beta.logpdf": "beta.pdf"},
    ),
    (
        "07_beta_bernoulli",
        "vectorised",
        "posterior",
        "The results are cut to integers, which is right only for whole a and b.",
        {
            ("float(a + successes), float(b + data.size - successes)"): (
                "int(a + successes), int(b + data.size - successes)"
            )
        },
    ),
    (
        "07_beta_bernoulli",
        "scipy_stats",
        "posterior",
        "The counts come from np.unique, which goes wrong when only one outcome occurs.",
        {
            ("return a + np.sum(data == 1), b + np.sum(data == 0)"): (
                "counts = np.r_[np.unique(data, return_counts=True)[1], 0, 0]\n    return a + counts[1], b + counts[0]"
            )
        },
    ),
    (
        "07_beta_bernoulli",
        "scipy_stats",
        "log_normalizer",
        "It returns ln B(a, b), the opposite sign.",
        {"-special.betaln": "special.betaln"},
    ),
    (
        "07_beta_bernoulli",
        "vectorised",
        "log_normalizer",
        "The two log gammas of the denominator are multiplied.",
        {"gammaln(a) - gammaln(b)": "gammaln(a) * gammaln(b)"},
    ),
    (
        "07_beta_bernoulli",
        "vectorised",
        "predictive",
        "x_new is ignored and the chance of a success is always returned.",
        {"(a_hat if x_new else b_hat)": "a_hat"},
    ),
    (
        "07_beta_bernoulli",
        "loops",
        "predictive",
        "With no data it returns one half whatever the prior is.",
        {"    if x_new == 1:": ("    if len(data) == 0:\n        return 0.5\n    if x_new == 1:")},
    ),
    (
        "07_beta_bernoulli",
        "vectorised",
        "point_estimates",
        "The mode's denominator subtracts 1, not 2.",
        {"b_hat - 2": "b_hat - 1"},
    ),
    (
        "07_beta_bernoulli",
        "scipy_stats",
        "point_estimates",
        "It returns the posterior median for the posterior mean.",
        {"beta.mean": "beta.median"},
    ),
    (
        "07_beta_bernoulli",
        "vectorised",
        "kl_curve",
        "The term for a failure is left out of the sum.",
        {" + (1 - mu) * np.log((1 - mu) / (1 - p))": ""},
    ),
    (
        "07_beta_bernoulli",
        "loops",
        "kl_curve",
        "Each entry already includes the next observation.",
        {"data[:seen]": "data[: seen + 1]"},
    ),
]

"""The four classifiers that are not trees. Labels count up from 0, with none missing."""

import numpy as np

from upandabout.model.arrays import Flags, Floats
from upandabout.patterns.classifiers.examples import SEED, Classifier, Examples

_SVM_MOST_MINUTES = 100
_SVM_MOST_STEPS = 10_000
_MLP_MOST_STEPS = 200
_MLP_WEIGHT_DECAY = 0.01


def fit_svm(examples: Examples) -> Classifier:
    """A linear machine for each pair of activities. An activity's support is the pairs that it wins."""
    from sklearn.svm import SVC

    model = SVC(kernel="linear", C=1, max_iter=_SVM_MOST_STEPS)
    # A weight multiplies the price of a row inside the margin, as repeating it would. A very high price
    # changes nothing where a plane parts the pair, and slows the solver where none does.
    model.fit(examples.rows, examples.labels, np.minimum(examples.minutes, _SVM_MOST_MINUTES))
    activities = len(model.classes_)
    first, second = np.triu_indices(activities, 1)
    planes = model.coef_.T

    def votes(rows: Flags) -> Floats:
        # Far quicker than libsvm's sum over support vectors; rounded, so that a tie is one on any machine.
        margins = np.round(rows @ planes + model.intercept_, 9)
        # scikit-learn turns the sign round when there is only one pair.
        first_wins = margins < 0 if activities == 2 else margins > 0
        winners = np.where(first_wins, first, second)
        return np.array([np.bincount(row, minlength=activities) for row in winners], float)

    return votes


def fit_mlp(examples: Examples) -> Classifier:
    """Each combination counts once: weighted by minutes, a few of them would take all the steps."""
    from sklearn.neural_network import MLPClassifier

    hidden = (examples.rows.shape[1] + int(examples.labels.max()) + 1) // 2
    model = MLPClassifier(
        (hidden,),
        activation="logistic",
        solver="lbfgs",
        alpha=_MLP_WEIGHT_DECAY,
        max_iter=_MLP_MOST_STEPS,
        random_state=SEED,
    ).fit(examples.rows.astype(float), examples.labels)
    return lambda rows: model.predict_proba(rows.astype(float))


def fit_naive_bayes(examples: Examples) -> Classifier:
    """Every count starts at one, the activities' own too."""
    from sklearn.naive_bayes import BernoulliNB

    prior = np.bincount(examples.labels, examples.minutes) + 1
    model = BernoulliNB(alpha=1, binarize=None, class_prior=prior / prior.sum())
    model.fit(examples.rows.astype(float), examples.labels, examples.minutes)
    return lambda rows: model.predict_proba(rows.astype(float))


def fit_knn(examples: Examples) -> Classifier:
    """The nearest minute decides, and all that are as near vote with it.

    On/off rows tie all the time, and `KNeighborsClassifier` would take whichever came first.
    """
    from sklearn.metrics.pairwise import euclidean_distances

    known, minutes = examples.rows.astype(float), examples.minutes_by_activity()

    def shares(rows: Flags) -> Floats:
        differences = euclidean_distances(rows.astype(float), known, squared=True)
        votes: Floats = (differences == differences.min(axis=1, keepdims=True)) @ minutes
        votes /= votes.sum(axis=1, keepdims=True)
        return votes

    return shares

"""Fit the second opinion on whole comments."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from models.data.corpus import Corpus
from models.data.marks import ATTACK, RUDE, Text, highest_level
from models.serving.opinion import Opinion, terms
from models.text.passages import Splitter
from models.training.recipe import OpinionRecipe


def fit_opinion(
    texts: list[Text], training: Corpus, split: Splitter, recipe: OpinionRecipe
) -> Opinion:
    """Learn from what moderators removed, and from all else that is clearly one or the other."""
    examples = [
        (row.body, group == "attack", recipe.moderated_weight)
        for group in ("attack", "calm")
        for row in training.groups[group]
    ]
    for text in texts:
        level = highest_level(text.marks or ())
        if level != RUDE and not text.attack:
            examples.append((text.body, level == ATTACK, text.weight * text.share))
    read = [(passages, *rest) for body, *rest in examples if (passages := split(body))]
    comments, attacks, weights = zip(*read, strict=True)

    owners, buckets = terms(comments, recipe.buckets)
    common = np.bincount(buckets, minlength=recipe.buckets) >= recipe.fewest_comments
    counts = csr_matrix((1.0 * common[buckets], (owners, buckets)), (len(read), recipe.buckets))
    counts.eliminate_zeros()
    tf_idf = TfidfTransformer().fit(counts)
    model = LogisticRegression(C=recipe.looseness, solver="liblinear", random_state=0)
    model.fit(tf_idf.transform(counts), attacks, weights)
    rarities = (tf_idf.idf_ * common).astype(np.float16)
    return Opinion(model.coef_[0].astype(np.float16), rarities, model.intercept_)

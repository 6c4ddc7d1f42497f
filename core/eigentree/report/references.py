"""The sources that a report's Methods can cite."""

import re

from eigentree.choice.words import joined

SOURCES = (
    "Madsen, M. E. and Lipo, C. P. The repository madsenibis/experiment-seriation-classification.",
    "Csilléry, K., François, O. and Blum, M. (2012). The R package abc. Methods in Ecology and "
    "Evolution 3, 475–479.",
    "Pudlo, P., Marin, J.-M., Estoup, A., Cornuet, J.-M., Gautier, M. and Robert, C. P. (2016). "
    "Reliable ABC model choice via random forests. Bioinformatics 32, 859–866.",
    "Tsitsulin, A., Mottin, D., Karras, P., Bronstein, A. and Müller, E. (2018). NetLSD: Hearing "
    "the shape of a graph. KDD, 2347–2356.",
)


def cited(source: str) -> str:
    """A source as it stands in the text.

    >>> [cited(source) for source in SOURCES[:3]]
    ['(Madsen and Lipo)', '(Csilléry, François and Blum 2012)', '(Pudlo et al. 2016)']
    """
    authors, *year = re.split(r" \((\d{4})\)", source)[:2]
    names = re.findall(r"(?:^|\., |\. and )([^,.]+), (?=\w+\.)", authors) or [authors]
    return f"({' '.join([f'{names[0]} et al.' if names[3:] else joined(names), *year])})"

from community.models.judging import Award, Criterion, Disclosure, Mark, Scorecard
from community.models.talk import Announcement, Post, Vote
from community.models.writeups import Attachment, Writeup

__all__ = [
    "Announcement",
    "Attachment",
    "Award",
    "Criterion",
    "Disclosure",
    "Mark",
    "Post",
    "Scorecard",
    "Vote",
    "Writeup",
]

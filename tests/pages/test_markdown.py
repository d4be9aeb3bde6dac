import pytest

from podium.web.markdown import to_html


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("Prizes of $5 or $10.", "<p>Prizes of $5 or $10.</p>"),
        ("$a<b$", '<p><span class="math inline">a&lt;b</span></p>'),
        ("# Title", "<h2>Title</h2>"),
        ("<img src=x onerror=alert(1)>", "<p>&lt;img src=x onerror=alert(1)&gt;</p>"),
        ("![plot](/a.png)", '<p><a href="/a.png" rel="nofollow noopener noreferrer">plot</a></p>'),
    ],
)
def test_rendering(source, html):
    assert to_html(source).strip() == html


def test_a_table_that_would_be_filled_up_to_a_huge_size_stays_text():
    def table(size):
        return "|a" * size + "\n" + "|-" * size + "\n" + "x\n" * size

    assert to_html(table(3)).count("<td>") == 9
    assert "<td>" not in to_html(table(1500))

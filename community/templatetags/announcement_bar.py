from django import template

from community.announcements import latest

register = template.Library()
register.filter("latest_announcements", latest)

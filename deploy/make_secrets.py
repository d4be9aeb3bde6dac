"""Give a Compose deployment its database password, once: python make_secrets.py FOLDER"""

import os
import secrets
import sys
from pathlib import Path

os.umask(0o077)
password = Path(sys.argv[1], "database_password")
if not password.exists() or not password.read_text():
    password.write_text(secrets.token_hex(32))
# PostgreSQL's image reads the first file, and its clients this one.
password.with_name("pgpass").write_text(f"*:*:*:podium:{password.read_text()}\n")

# Sourced: clone the last commit to $work/repo, and activate an empty environment beside it.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet "$(dirname "$0")/.." "$work/repo"
python3 -m venv "$work/env"
source "$work/env/bin/activate"
cd "$work"

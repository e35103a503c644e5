# Read heddlecc --help, then copy a manual page with @OPTIONS@ filled in.
FILENAME == "-" {
	text = $0
	sub(/^ +/, "", text)
	gsub(/-/, "\\-", text)
	if (FNR <= 3 || text == "")
		next
	if ($0 ~ /^[A-Z]/) {
		sub(/:$/, "", text)
		text = ".SS " text
		in_lists = 1
	} else if ($0 ~ /^  --/ && !in_lists) {
		text = ".TP\n\\fB" text "\\fR"
	}
	options = options text "\n"
	next
}
$0 == "@OPTIONS@" { printf "%s", options; next }
{ print }

# Plays the session that $1 names. It reports its state as any program can, with OSC 7501.

report() { printf '\033]7501;state=%s:msg=%s\033\\' "$1" "$(printf %s "$2" | base64 | tr -d '\n')"; }
asked() { report working; printf '\033[2m> %s\033[0m\n\n' "$1"; }
says() { printf '%s\n' "$@" ''; answer=$*; }
does() { printf '\033[32m•\033[0m \033[1m%s\033[0m %s\n  \033[2m└ %s\033[0m\n\n' "$1" "$2" "$3"; }
cue() { until [ -e "${0%/*}/$1.cue" ]; do sleep 0.2; done; }

# dialog KIND QUESTION OPTION...
dialog() {
	kind=$1 question=$2 n=0
	shift 2
	printf '\033[1m%s\033[0m\n\n' "$question"
	for option; do printf '  \033[34m%d.\033[0m %s\n' $((n += 1)) "$option"; done
	printf '\n❯ '
	report "blocked:kind=$kind" "$question"
	read -r choice || exit
	turn "$choice"
}

turn() {
	report working
	echo
	case $1 in
	Director*)
		"$DEMO_DIRECTOR" message inbox >/dev/null 2>&1
		does Run 'director message inbox' 'read'
		says 'I have read my mail, and will wait.'
		;;
	*)
		sleep 2
		says "Noted: $1" "A real agent would get on with it. This one is a script."
		;;
	esac
}

# spend MODEL CONTEXT TEXT logs an answer and its tokens, as Claude Code does.
spend() {
	mkdir -p "${0%/*}/projects/demo"
	printf '{"type":"assistant","timestamp":"%s","message":{"id":"%s","model":"claude-%s-4-5","content":[{"type":"text","text":"%s"}],"usage":%s}}\n' \
		"$(date -u +%Y-%m-%dT%H:%M:%S.999Z)" "$$-$((answers += 1))" "$1" "$3" \
		"{\"input_tokens\":40,\"output_tokens\":900,\"cache_read_input_tokens\":$2}" >>"${0%/*}/projects/demo/$DEMO_CONVERSATION.jsonl"
}

# toil MODEL CONTEXT TOOL THING... works for as long as the demo runs.
toil() {
	model=$1 context=$2 tool=$3
	shift 3
	while :; do
		for thing; do
			spend "$model" "$context" "$tool $thing"
			does "$tool" "$thing" done
			sleep 3
		done
	done
}

case $1 in
design)
	asked 'Invoices round wrongly in three currencies. Plan the fix, and hand it out.'
	does Read billing/invoice.go '412 lines'
	does Run 'director team spawn --name "invoice api"' 'a Worker, on Billing rewrite'
	does Run 'director team spawn --name schema' 'a Worker, on Billing rewrite'
	says 'Totals are floats, and are rounded once for each line. They will move' 'to minor units. I will check the work when my Workers report.'
	;;
'invoice api')
	asked 'Return totals in minor units from the invoice API.'
	does Run 'director team spawn --name fixtures' 'a Worker, on Billing rewrite'
	toil sonnet 62000 Edit api/invoice.go api/invoice_test.go api/openapi.yaml
	;;
schema)
	asked 'Store totals in minor units.'
	does Write migrations/0042_minor_units.sql '18 lines'
	cue question
	dialog permission 'Run make migrate?' Yes No
	;;
fixtures)
	asked 'Write invoices in JPY, KWD and CHF for the tests.'
	does Write testdata/invoices.json '96 lines'
	cue workers
	says 'There are twelve fixtures, four for each currency.'
	;;
triage)
	asked 'Find out why CI is flaky, and get it fixed.'
	toil opus 88000 Read ci/run-8812.log ci/run-8809.log ci/run-8791.log
	;;
'retry logic')
	asked 'TestRetry sleeps for a fixed time. Make it wait for its condition.'
	does Edit net/retry_test.go '+9 -14'
	cue workers
	says 'It passed 500 runs in a row. Shall I do the same for TestBackoff?'
	;;
quarantine)
	asked 'Move the five worst tests out of the merge gate.'
	does Edit ci/quarantine.txt '+5'
	cue workers
	says 'The five are quarantined, and still run every night.'
	;;
release)
	asked 'Get 2.4 out today.'
	toil opus 24000 Run 'make test-linux' 'make test-macos' 'make dist'
	;;
changelog)
	asked 'Write the changelog for 2.4.'
	toil haiku 168000 Read 'commits 1 to 20' 'commits 21 to 40' 'commits 41 to 57'
	;;
'pricing docs')
	asked 'Explain the new rounding on the pricing page.'
	does Edit pricing.md '+22 -6'
	cue question
	says 'The draft is in pricing.md. One decision is yours.'
	dialog question 'Which currency should the examples use?' "The customer's" 'Always EUR'
	;;
esac

while :; do
	printf '❯ '
	report done "$answer"
	read -r prompt || exit
	turn "$prompt"
done

# Work lands only if this passes. It takes a moment, as real tests would.
sleep 1
! git grep -n FIXME -- '*.go'

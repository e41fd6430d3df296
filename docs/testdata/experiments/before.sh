picoworld run --ticks 500 --record checkpoints --no-report --out results/first
picoworld sweep --ticks 10 --replicates 2 --no-report

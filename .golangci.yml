version: "2"

run:
  build-tags: [outside]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - nolintlint
    - predeclared
    - reassign
    - unconvert
    - wastedassign
  settings:
    # A run gives the same bits on every CPU, so the simulation may use only
    # the maths that IEEE 754 defines exactly. These two linters hold it to that.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^math\.(Exp|Exp2|Expm1|Log|Log2|Log10|Log1p|Pow|Cbrt|Hypot|FMA|A?[Ss]inh?|A?[Cc]osh?|A?[Tt]anh?|Atan2|Sincos|Erf|Erfc|Erfinv|Erfcinv|Gamma|Lgamma|[JY][01n])$
          pkg: ^math$
          msg: its result differs between CPUs; use internal/portable
    depguard:
      rules:
        portable:
          deny:
            - pkg: math/rand
              desc: randomness is keyed, not streamed; use internal/keyed
            - pkg: crypto/rand
              desc: a run depends on its seed alone; use internal/keyed
            - pkg: math/cmplx
              desc: its results differ between CPUs; use internal/portable
            - pkg: gonum.org
              desc: its sums and distributions differ between CPUs; use internal/portable
    staticcheck:
      # The linter's default, less QF1001: a negated conjunction often reads best.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001]
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      # Messages to a terminal have nowhere to report their failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    rules:
      - path-except: ^(alife|genome|internal/keyed|internal/portable)/
        linters: [forbidigo, depguard]
      - path: _test\.go$
        linters: [forbidigo, depguard]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

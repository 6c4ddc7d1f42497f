graph [
  citation "Madsen and Lipo, IDSS continuity seriation of the counts of Phillips, Ford and Griffin (1951) and Lipo (2001)"
  node [
    id 0
    label "11-O-10"
  ]
  node [
    id 1
    label "11-N-4"
  ]
  node [
    id 2
    label "11-N-1"
  ]
  node [
    id 3
    label "13-O-5"
  ]
  node [
    id 4
    label "13-P-10"
  ]
  node [
    id 5
    label "13-P-8"
  ]
  node [
    id 6
    label "12-O-5"
  ]
  node [
    id 7
    label "13-O-7"
  ]
  node [
    id 8
    label "12-N-3"
  ]
  node [
    id 9
    label "13-N-15"
  ]
  node [
    id 10
    label "10-P-1"
  ]
  node [
    id 11
    label "13-O-10"
  ]
  node [
    id 12
    label "13-O-11"
  ]
  node [
    id 13
    label "Holden_Lake"
  ]
  node [
    id 14
    label "11-N-9"
  ]
  node [
    id 15
    label "13-P-1"
  ]
  node [
    id 16
    label "13-N-21"
  ]
  node [
    id 17
    label "13-N-5"
  ]
  node [
    id 18
    label "13-N-4"
  ]
  node [
    id 19
    label "13-N-16"
  ]
  edge [
    source 0
    target 1
    weight 0.0583
  ]
  edge [
    source 0
    target 2
    weight 0.0944
  ]
  edge [
    source 1
    target 3
    weight 0.0684
  ]
  edge [
    source 2
    target 14
    weight 0.0471
  ]
  edge [
    source 2
    target 15
    weight 0.1567
  ]
  edge [
    source 3
    target 8
    weight 0.0739
  ]
  edge [
    source 3
    target 7
    weight 0.0753
  ]
  edge [
    source 4
    target 5
    weight 0.1667
  ]
  edge [
    source 5
    target 9
    weight 0.2537
  ]
  edge [
    source 5
    target 17
    weight 0.2342
  ]
  edge [
    source 6
    target 7
    weight 0.059
  ]
  edge [
    source 8
    target 9
    weight 0.0718
  ]
  edge [
    source 10
    target 11
    weight 0.1078
  ]
  edge [
    source 10
    target 12
    weight 0.158
  ]
  edge [
    source 11
    target 19
    weight 0.0625
  ]
  edge [
    source 12
    target 13
    weight 0.4098
  ]
  edge [
    source 15
    target 16
    weight 0.1452
  ]
  edge [
    source 17
    target 18
    weight 0.2052
  ]
  edge [
    source 18
    target 19
    weight 0.0701
  ]
]

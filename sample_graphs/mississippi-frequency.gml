graph [
  citation "Lipo, Madsen and Dunnell (2015), PLoS ONE, figure 12"
  node [
    id 0
    label "13-P-8"
  ]
  node [
    id 1
    label "13-N-5"
  ]
  node [
    id 2
    label "13-N-4"
  ]
  node [
    id 3
    label "13-N-16"
  ]
  node [
    id 4
    label "13-O-10"
  ]
  node [
    id 5
    label "13-O-11"
  ]
  node [
    id 6
    label "13-O-7"
  ]
  node [
    id 7
    label "13-O-5"
  ]
  node [
    id 8
    label "11-N-4"
  ]
  node [
    id 9
    label "11-O-10"
  ]
  node [
    id 10
    label "11-N-1"
  ]
  node [
    id 11
    label "13-P-1"
  ]
  node [
    id 12
    label "13-N-21"
  ]
  node [
    id 13
    label "12-O-5"
  ]
  node [
    id 14
    label "12-N-3"
  ]
  node [
    id 15
    label "13-N-15"
  ]
  node [
    id 16
    label "Holden_Lake"
  ]
  node [
    id 17
    label "10-P-1"
  ]
  node [
    id 18
    label "11-N-9"
  ]
  node [
    id 19
    label "13-P-10"
  ]
  edge [
    source 0
    target 1
  ]
  edge [
    source 1
    target 2
  ]
  edge [
    source 2
    target 3
  ]
  edge [
    source 3
    target 4
  ]
  edge [
    source 4
    target 5
  ]
  edge [
    source 4
    target 17
  ]
  edge [
    source 5
    target 6
  ]
  edge [
    source 6
    target 7
  ]
  edge [
    source 6
    target 13
  ]
  edge [
    source 6
    target 16
  ]
  edge [
    source 7
    target 8
  ]
  edge [
    source 8
    target 9
  ]
  edge [
    source 9
    target 10
  ]
  edge [
    source 10
    target 11
  ]
  edge [
    source 10
    target 18
  ]
  edge [
    source 11
    target 12
  ]
  edge [
    source 11
    target 19
  ]
  edge [
    source 13
    target 14
  ]
  edge [
    source 14
    target 15
  ]
]

specimen: {file: specimen.csv}
ca: {cells: 32}

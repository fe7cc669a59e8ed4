grains: {source: sphere, sieve: sieve.csv}
ca: {cells: 32}

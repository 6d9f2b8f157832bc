"""How many games `croprl tune` needs, against Optuna's TPE and SPSA."""

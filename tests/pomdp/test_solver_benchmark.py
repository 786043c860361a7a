from benchmarks.pomdp.solvers import read_sarsop


def test_sarsop_is_read_from_its_last_row():
    output = """  loading time : 0.00s
 Time   |#Trial |#Backup |LBound    |UBound    |Precision  |#Alphas |#Beliefs
 0       0       0        -20        92.8205    112.821     3        1
 0.25    9       210      1.5        1.5009     9e-04       5        21
------------
Writing out policy ...
"""
    assert read_sarsop(output) == (1.5, 1.5009, 0.25)

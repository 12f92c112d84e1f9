import soundlaw

OBSERVED = "F > {B, CB} > CF"


def test_orders_with_ties_and_reversals(write):
    stated = write("stated.csv", "language,error,se\nF,0.2,0.01\nB,0.1,0.01\nCB,0.21,0.01\nCF,0.5,0.01\n")
    runs = write("runs.csv", "pattern,accuracy\nF,.9\nF,.92\nB,.7\nB,.8\nCB,.72\nCB,.8\nCF,.1\nCF,.2\n")
    orders = soundlaw.run("orders", learners=[stated, runs], observed=OBSERVED).tables["orders"].set_index("learner")
    assert orders.loc["stated"].tolist() == ["B > {F, CB} > CF", 3, 1, 1]
    assert orders.loc["runs"].tolist() == [OBSERVED, 5, 0, 0]


def test_a_missing_pattern_is_refused(write, cli):
    ran = cli("orders", "--learners", write("a.csv", "pattern,error\nF,1\nB,1\nCB,2\n"), "--observed", OBSERVED)
    assert ran.code == 1 and "no score for 'CF'" in ran.text

//! Whole screens, as snapshots.

use insta::assert_snapshot;
use symwalk::seam::{Code, Operation};

use super::rig::Rig;

fn all_four(width: u16, height: u16) -> Rig {
    let mut rig = Rig::shop("cart.py:7:15");
    rig.resize(width, height)
        .keys("a")
        .refer("total")
        .hover("```python\ndef total(items) -> int\n```\n---\nThe **sum**, in `cents`.");
    rig.fail(Operation::GoToImplementation, Code::UnsupportedOperation, "python has no implementations").keys("j j");
    rig
}

#[test]
fn narrow() {
    assert_snapshot!(all_four(80, 24).screen());
}

#[test]
fn wide() {
    assert_snapshot!(all_four(150, 24).screen());
}

#[test]
fn widest() {
    assert_snapshot!(all_four(200, 24).screen());
}

#[test]
fn picker() {
    assert_snapshot!(Rig::shop("cart.py").keys("C-p p r").screen());
}

#[test]
fn help() {
    assert_snapshot!(Rig::shop("cart.py").resize(130, 50).keys("?").screen());
}

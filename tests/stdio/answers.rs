//! Ordinary queries, and the shapes of their results.

use crate::rig::{ALL, Rig};

#[tokio::test]
async fn smoke() {
    let rig = Rig::new(&[]);
    assert_eq!(rig.references().await, ALL);
    rig.workspace.write("z/z.x", "area");
    assert_eq!(rig.references().await.len(), 4);
    rig.finish().await;
}

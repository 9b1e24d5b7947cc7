//! The allocator's state is the process's, so this is one test.

use panocrop_scratch::{Allocator, Scratch, mapped_bytes};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

const LARGE: usize = 80_000_000;

#[test]
fn large_blocks_go_to_files_and_keep_their_contents() {
    let folder = tempfile::tempdir().unwrap();
    let (early, scratch) = (vec![1u8; LARGE], Scratch::open(folder.path().into(), LARGE));
    let mut block = vec![7u8; LARGE - 1];
    assert_eq!(mapped_bytes(), 0);
    block.reserve_exact(1);
    block.push(7);
    let zeros = vec![0u8; LARGE];
    drop(early);
    assert_eq!(mapped_bytes(), 2 * LARGE);
    #[cfg(unix)]
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    drop(scratch);
    let late = vec![7u8; LARGE];
    assert!(block == late && zeros.iter().all(|&byte| byte == 0));
    block.truncate(3);
    block.shrink_to_fit();
    drop(zeros);
    assert_eq!((block, mapped_bytes()), (vec![7; 3], 0));

    let _unusable = Scratch::open(folder.path().join("absent"), LARGE);
    assert_eq!((late.clone().len(), mapped_bytes()), (LARGE, 0));
}

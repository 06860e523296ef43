from network import Network, package

package(Network(), "training.pt")  # expect: ML608
package(Network().eval(), "serving.pt")
